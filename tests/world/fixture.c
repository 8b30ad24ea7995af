#include "fixture.h"
#include "us-language.h"
#include "us-run.h"

UsProgram *
open_program (const char *name)
{
  g_autofree char *path =
      g_build_filename (g_getenv ("UNSEND_SOURCE_DIR"), "tests", "world", "programs", name, NULL);
  const UsOptions options = { .paths = (char *[]){ path, NULL } };
  g_autoptr (GError) error = NULL;
  UsProgram *program = us_program_new (&options, &error);

  g_assert_no_error (error);
  return program;
}

UsWorld *
start_world (UsProgram *program, const char *call, ...)
{
  UsWorld *world = us_program_create_world (program);
  g_autoptr (GError) error = NULL;
  g_autofree char *text = NULL;
  va_list arguments;
  UsTerm start;

  va_start (arguments, call);
  text = g_strdup_vprintf (call, arguments);
  va_end (arguments);
  start = us_world_get_language (program->world)->compile_call (program->world, text, &error);
  g_assert_no_error (error);
  us_world_start (world, US_NONE, 0, start);
  return world;
}

UsWorld *
start_subject (gpointer data, GError **error)
{
  const Subject *subject = data;

  return start_world (subject->program, "%s", subject->call);
}

void
run_world (UsWorld *world, guint64 steps)
{
  g_autoptr (GError) error = NULL;
  UsRun run = { steps };

  while (us_world_run (world, &run, &error) == US_STOP_SLICE)
    ;
  g_assert_no_error (error);
}

guint
count_seeds (guint quick)
{
  const char *wanted = g_getenv ("UNSEND_SEEDS");

  return wanted != NULL ? g_ascii_strtoull (wanted, NULL, 10) : quick;
}

void
assert_subset (GHashTable *part, GHashTable *whole, const char *complaint)
{
  GHashTableIter iter;
  gpointer item;

  g_hash_table_iter_init (&iter, part);
  while (g_hash_table_iter_next (&iter, &item, NULL))
    if (!g_hash_table_contains (whole, item))
      g_error ("%s: %s", complaint, (const char *)item);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_causality_tests ();
  add_search_tests ();
  add_stall_tests ();
  add_variant_tests ();
  add_fault_tests ();
  add_transition_tests ();
  return g_test_run ();
}
