/* The machine and the compiler. That they compute what the BEAM does is tests/differential's job.
 */

#include "rig.h"

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_machine_tests ();
  add_snapshot_tests ();
  add_limit_tests ();
  add_library_tests ();
  return g_test_run ();
}
