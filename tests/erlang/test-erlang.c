/* The front end. With "-m thorough" it reads every source file of the OTP on the PATH. */
#include "sandbox.h"

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_unsetenv ("ERL_LIBS");
  add_form_tests ();
  add_fault_tests ();
  add_text_tests ();
  add_project_tests ();
  add_transform_tests ();
  return g_test_run ();
}
