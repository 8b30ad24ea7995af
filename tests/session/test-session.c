#include "test-session.h"

#include <glib/gstdio.h>

static gboolean
is_paused (gpointer data)
{
  int *patience = data;

  if (patience != NULL && *patience > 0)
    --*patience;
  return patience != NULL && *patience == 0;
}

static void
drop_progress (JsonObject *progress, gpointer data)
{
  json_object_unref (progress);
}

UsSession *
create_session (int *patience)
{
  return us_session_new (&(UsClient){ is_paused, drop_progress, patience });
}

char *
format_reply (JsonObject *reply)
{
  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), reply);

  return json_to_string (node, FALSE);
}

int
main (int argc, char **argv)
{
  g_autofree char *folder =
      g_build_filename (g_getenv ("UNSEND_SOURCE_DIR"), "tests", "session", NULL);

  g_test_init (&argc, &argv, NULL);
  g_assert_no_errno (g_chdir (folder));
  add_script_tests ();
  add_breakpoint_tests ();
  add_monkey_tests ();
  add_engine_tests ();
  return g_test_run ();
}
