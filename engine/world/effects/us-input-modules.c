/* Which modules and applications the loader can find. */
#include "us-compiler.h"
#include "us-input.h"
#include "us-list.h"
#include "us-loader-elixir.h"
#include "us-test-report.h"
#include "us-text.h"
#include "us-transform.h"

static UsCode *
get_code (UsAction *action)
{
  return us_world_get_code (us_action_get_world (action));
}

static UsLoader *
get_loader (UsAction *action)
{
  return us_loader_for_code (get_code (action));
}

static UsTerm
path_to_string (const char *path)
{
  g_autofree char *text = g_filename_display_name (path);

  return us_string_new (text, -1);
}

static UsTerm
otp_root (UsAction *action, const UsTerm *args)
{
  return path_to_string (us_loader_get_otp_root (get_loader (action)));
}

static UsTerm
user_files (UsAction *action, const UsTerm *args)
{
  g_autoptr (GPtrArray) paths = us_loader_list_user_files (get_loader (action));
  g_auto (UsListBuilder) files = { 0 };

  for (guint i = 0; i < paths->len; i++)
    us_list_builder_add (&files, path_to_string (g_ptr_array_index (paths, i)));
  return us_list_builder_end (&files, US_NIL);
}

static UsTerm
find_module (UsAction *action, const UsTerm *args)
{
  gboolean is_library;
  g_autofree char *path =
      us_is_atom (args[0]) ? us_loader_locate (get_loader (action), args[0], &is_library) : NULL;

  if (path == NULL)
    return US_ATOM ("error");
  return US_TUPLE (is_library ? US_ATOM ("library") : US_ATOM ("user"), path_to_string (path));
}

/* It follows from the sources, so a saved run need not hold it. */
static UsTerm
module_forms (UsAction *action, const UsTerm *args)
{
  const UsModule *module;

  if (!us_is_atom (args[0]))
    return us_action_badarg (action);
  if (us_loader_find_compiled (get_loader (action), args[0]) != US_NONE)
    return us_term_ref (us_loader_find_compiled (get_loader (action), args[0]));
  if (!us_action_set_up (action, args[0]))
    return US_NONE;
  module = us_code_find_module (get_code (action), args[0]);
  return module != NULL ? us_forms_to_standard (us_module_get_forms (module)) : US_ATOM ("error");
}

static UsTerm
application (UsAction *action, const UsTerm *args)
{
  g_autoptr (GError) error = NULL;
  UsTerm found;

  if (!us_is_atom (args[0]))
    return us_action_badarg (action);
  found = us_loader_find_application (get_loader (action), args[0], &error);
  if (found != US_NONE)
    return US_TUPLE (US_ATOM ("ok"), found);
  return US_TUPLE (US_ATOM ("error"),
                   error != NULL ? path_to_string (error->message) : US_ATOM ("enoent"));
}

static UsTerm
lib_dir (UsAction *action, const UsTerm *args)
{
  g_autofree char *name = us_string_to_utf8 (args[0]);
  g_autofree char *path = name != NULL ? us_loader_find_lib_dir (get_loader (action), name) : NULL;

  return path != NULL ? path_to_string (path) : US_TUPLE (US_ATOM ("error"), US_ATOM ("bad_name"));
}

static UsTerm
plain_arguments (UsAction *action, const UsTerm *args)
{
  const char *script = us_loader_get_script (get_loader (action));

  return script != NULL ? US_LIST (path_to_string (script)) : US_NIL;
}

static UsTerm
architecture (UsAction *action, const UsTerm *args)
{
  g_autofree char *name = us_loader_get_architecture (get_loader (action));

  return path_to_string (name);
}

static UsTerm
first_node (UsAction *action, const UsTerm *args)
{
  return us_world_get_home_node (us_action_get_world (action));
}

static UsTerm
config (UsAction *action, const UsTerm *args)
{
  return us_term_ref (us_loader_get_config (get_loader (action)));
}

static UsTerm
report_test (UsAction *action, const UsTerm *args)
{
  UsCell *cell;

  if (!us_test_report_is_valid (args[0]))
    return us_action_badarg (action);
  cell = us_world_get_test_cell (us_action_get_world (action), us_action_get_process (action),
                                 args[0]);
  if (cell != NULL && !us_action_is_outside (action))
    us_action_write (action, cell, US_TRUE);
  return US_ATOM ("ok");
}

static const UsBif bifs[] = {
  { "unsend", "config", 0, NULL, US_EFFECT (INPUT, config) },
  { "unsend", "test", 1, NULL, US_EFFECT (TEST, report_test) },
  { "unsend", "otp_root", 0, NULL, US_EFFECT (INPUT, otp_root) },
  { "unsend", "user_files", 0, NULL, US_EFFECT (INPUT, user_files) },
  { "unsend", "find_module", 1, NULL, US_EFFECT (INPUT, find_module) },
  { "unsend", "module_forms", 1, NULL, US_EFFECT (READ, module_forms) },
  { "unsend", "application", 1, NULL, US_EFFECT (INPUT, application) },
  { "unsend", "lib_dir", 1, NULL, US_EFFECT (INPUT, lib_dir) },
  { "unsend", "plain_arguments", 0, NULL, US_EFFECT (INPUT, plain_arguments) },
  { "unsend", "architecture", 0, NULL, US_EFFECT (INPUT, architecture) },
  { "unsend", "first_node", 0, NULL, US_EFFECT (INPUT, first_node) },
};

void
us_modules_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
