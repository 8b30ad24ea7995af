/* Opening, reloading and inspecting a program, and the session's settings. */
#include "us-breaks.h"
#include "us-cauder-log.h"
#include "us-compiler.h"
#include "us-dispatch.h"
#include "us-file-name.h"
#include "us-file-text.h"
#include "us-language.h"
#include "us-lesson-script.h"
#include "us-lesson-store.h"
#include "us-list.h"
#include "us-navigation.h"
#include "us-opening.h"
#include "us-print.h"
#include "us-saving.h"
#include "us-status.h"

#include <glib/gi18n-lib.h>
#include <string.h>

static gboolean
open_lesson (UsSession *session, UsRequest *request, const UsOptions *options, GError **error)
{
  if (!us_session_open_lesson (session, request, options, error))
    return FALSE;
  us_json_take (request->reply, "command", us_options_to_command (&session->program->options));
  return us_status_show (session, request, error);
}

/* The session is open already, and stays so if its lesson does not open. */
static void
rejoin_lesson (UsSession *session, UsRequest *request, const UsOptions *options)
{
  g_autofree char *lesson = us_lesson_store_find (session->saved_lesson, options->paths[0]);
  g_autoptr (GError) error = NULL;
  UsOptions both = *options;
  g_auto (UsRequest) again;

  us_request_init (&again, request->line);
  both.paths = (char *[]){ lesson, options->paths[0], NULL };
  if (lesson != NULL && !us_session_open_lesson (session, &again, &both, &error))
    {
      g_prefix_error (&error, "%s ", _ ("Its lesson does not open."));
      us_request_add_notice (request, error->message);
    }
}

static gboolean
open_either (UsSession *session, UsRequest *request, GError **error)
{
  g_auto (UsOptions) options = { 0 };

  if (!us_options_parse_arguments (&options, request->text, error))
    return FALSE;
  if (options.paths != NULL && us_path_has_suffix (options.paths[0], US_LESSON_SUFFIX))
    return open_lesson (session, request, &options, error);
  if (!us_session_open (session, request, &options, NULL, error))
    return FALSE;
  us_session_leave_lesson (session);
  if (session->saved_lesson != NULL && options.paths != NULL)
    rejoin_lesson (session, request, &options);
  return us_status_show (session, request, error);
}

static gboolean
open_paths (UsSession *session, UsRequest *request, GError **error)
{
  g_autoptr (JsonObject) old_proofs = g_steal_pointer (&session->proofs);

  if (open_either (session, request, error))
    return TRUE;
  session->proofs = g_steal_pointer (&old_proofs);
  return FALSE;
}

/* Fills @reopening with the options for the same program, or for its copy in @folder. */
static void
plan_reopening (const UsProgram *program, const char *folder, UsOptions *reopening)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) paths = NULL;
  UsOptions options = program->options;

  for (char **path = options.paths; folder != NULL && *path != NULL; path++)
    {
      g_autofree char *name = g_path_get_basename (*path);
      g_autofree char *copy = g_build_filename (folder, name, NULL);

      g_strv_builder_add (builder, g_file_test (*path, G_FILE_TEST_IS_DIR) ? folder : copy);
    }
  if (folder != NULL)
    {
      paths = g_strv_builder_end (builder);
      options.paths = paths;
      options.call = program->call;
      options.log = NULL;
    }
  us_options_copy (reopening, &options);
}

/* Returns: (transfer full): @path if it is a folder, else the folder that holds it. */
static char *
find_folder (const char *path)
{
  return g_file_test (path, G_FILE_TEST_IS_DIR) ? g_strdup (path) : g_path_get_dirname (path);
}

/* Makes the @breakpoints name their files from the program's folder, so that they also fit a copy
 * of it. */
static void
shorten_paths (GPtrArray *breakpoints, const UsProgram *program)
{
  g_autofree char *home = find_folder (program->options.paths[0]);
  g_autofree char *prefix = g_strconcat (home, "/", NULL);

  for (guint i = 0; i < breakpoints->len; i++)
    {
      UsBreakSpec *spec = breakpoints->pdata[i];

      if (spec->file != NULL && g_str_has_prefix (spec->file, prefix))
        spec->file = g_intern_string (spec->file + strlen (prefix));
    }
}

static gboolean
reload (UsSession *session, UsRequest *request, GError **error)
{
  const char *folder = us_request_get_option (request, "folder");
  g_auto (UsOptions) options = { 0 };
  g_autofree char *saved_as = g_strdup (session->program->saved_as);
  g_autoptr (GPtrArray) breakpoints = us_breaks_save (session);
  gboolean unsaved = session->navigation->unsaved;
  g_autoptr (JsonObject) run = NULL;

  plan_reopening (session->program, folder, &options);
  if (folder != NULL)
    shorten_paths (breakpoints, session->program);
  if ((us_request_get_option (request, "afresh") == NULL
       && (run = us_saving_capture_run (session, error)) == NULL)
      || !us_session_open (session, request, &options, run, error))
    return FALSE;
  us_json_take (request->reply, "command", us_options_to_command (&options));
  us_lesson_state_note_reload (session);
  g_ptr_array_set_size (session->breakpoints, 0);
  us_breaks_restore (session, request, breakpoints);
  if (run != NULL)
    {
      session->navigation->unsaved = unsaved;
      g_free (session->program->saved_as);
      session->program->saved_as = g_steal_pointer (&saved_as);
    }
  return us_status_show (session, request, error);
}

static void
add_exports (JsonArray *items, const UsModule *module)
{
  const UsLanguage *language = us_code_get_language (module->code);

  US_FOR_EACH (export, module->exports)
    {
      UsTerm name = us_tuple_get (export, 0);
      gint64 arity = us_small_value (us_tuple_get (export, 1));
      char *call = language->suggest_call != NULL
                       ? language->suggest_call (module->name, name, arity)
                       : NULL;
      JsonObject *item;

      if (call == NULL)
        continue;
      item = us_json_append (items);
      us_json_set_atom (item, "module", module->name);
      us_json_set_atom (item, "name", name);
      json_object_set_int_member (item, "arity", arity);
      us_json_take (item, "call", call);
    }
}

/* A folder names no module, so its own are read until they have @limit functions; one that is
 * broken offers nothing. */
static void
add_functions (UsProgram *program, guint limit, JsonObject *reply)
{
  g_autoptr (GPtrArray) files = us_loader_list_user_files (program->loader);
  GPtrArray *modules = us_code_get_modules (program->code);
  guint n_files = g_file_test (program->options.paths[0], G_FILE_TEST_IS_DIR) ? files->len : 0;
  JsonArray *items = json_array_new ();
  guint module = 0, file = 0;

  while (json_array_get_length (items) < limit && (module < modules->len || file < n_files))
    if (module == modules->len)
      us_program_load_file (program, files->pdata[file++], NULL);
    else if (!((UsModule *)modules->pdata[module++])->library)
      add_exports (items, modules->pdata[module - 1]);
  json_object_set_array_member (reply, "functions", items);
  if (file < n_files)
    json_object_set_boolean_member (reply, "more_functions", TRUE);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *)a, *(const char *const *)b);
}

static void
add_logs (const char *path, JsonObject *reply)
{
  g_autofree char *folder = find_folder (path);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  JsonArray *items = json_array_new ();

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    g_ptr_array_add (names, g_strdup (name));
  g_ptr_array_sort (names, compare_names);
  for (guint i = 0; i < names->len; i++)
    {
      g_autofree char *log = g_build_filename (folder, names->pdata[i], NULL);
      JsonObject *item = us_cauder_log_exists (log) ? us_json_append (items) : NULL;

      if (item == NULL)
        continue;
      us_json_take (item, "path", g_steal_pointer (&log));
      us_json_take (item, "name", g_strdup (names->pdata[i]));
    }
  json_object_set_array_member (reply, "logs", items);
}

static gboolean
describe_program (UsProgram *program, UsRequest *request, GError **error)
{
  const char *call = program->options.call;
  g_auto (UsTerm) start =
      call != NULL
          ? us_world_get_language (program->world)->compile_call (program->world, call, error)
          : US_NONE;

  if (call != NULL && start == US_NONE)
    return FALSE;
  add_functions (program, request->count, request->reply);
  add_logs (program->options.paths[0], request->reply);
  return TRUE;
}

static gboolean
inspect (UsSession *session, UsRequest *request, GError **error)
{
  g_auto (UsOptions) options = { 0 };
  g_autoptr (UsProgram) program = NULL;
  gboolean described = us_options_parse_arguments (&options, request->text, error)
                       && (program = us_program_new (&options, error)) != NULL
                       && describe_program (program, request, error);

  us_program_make_current (session->program);
  return described;
}

static char *
read_text (const char *path, GError **error)
{
  g_autoptr (GBytes) bytes = us_file_read (path, US_MAX_SOURCE_BYTES, error);
  char *text = bytes != NULL ? g_strdup (g_bytes_get_data (bytes, NULL)) : NULL;

  if (text != NULL)
    us_text_unify_line_ends (text);
  return text;
}

/* A file that the open program does not know is one that just failed to open, with an error that
 * the window wants to show at its line. */
static gboolean
show_source (UsSession *session, UsRequest *request, GError **error)
{
  const char *path = us_request_get_word (request, 0);
  UsProgram *program = session->program;
  const UsSource *source = program != NULL ? us_program_find_source (program, path, NULL) : NULL;
  char *text = NULL;

  if (source != NULL)
    text = g_strdup (source->text);
  else if (program != NULL && g_str_equal (path, US_CALL_ORIGIN))
    text = g_strdup (program->call);
  else if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return us_refuse (error, _ ("There is no file “%s”."), path);
  else if ((text = read_text (path, error)) == NULL)
    return FALSE;
  us_json_take (request->reply, "file", g_strdup (source != NULL ? source->path : path));
  us_json_take (request->reply, "text", text);
  return TRUE;
}

static gboolean
set_seed (UsSession *session, UsRequest *request, GError **error)
{
  UsProgram *program = session->program;
  const char *word = us_request_get_word (request, 0);

  return us_program_set_seed (program, g_str_equal (word, "off") ? NULL : word, error);
}

static gboolean
set_switch (UsSession *session, UsRequest *request, gboolean *setting, GError **error)
{
  if (!us_request_get_switch (request, 0, setting, error))
    return FALSE;
  us_session_changed (session);
  return TRUE;
}

static gboolean
set_library (UsSession *session, UsRequest *request, GError **error)
{
  return set_switch (session, request, &session->library, error);
}

static gboolean
set_system (UsSession *session, UsRequest *request, GError **error)
{
  return set_switch (session, request, &session->system, error);
}

static gboolean
set_labels (UsSession *session, UsRequest *request, GError **error)
{
  return us_request_get_switch (request, 0, &session->labels, error);
}

static gboolean
set_inspect (UsSession *session, UsRequest *request, GError **error)
{
  return us_request_get_switch (request, 0, &session->inspects, error);
}

const UsCommand us_open_commands[] = {
  { "open", "PATH… [OPTIONS]", N_ ("Open a program"), open_paths,
    .flags = US_COMMAND_STANDALONE | US_COMMAND_OPENS_FAILURE },
  { "reload", "[--afresh] [--folder=DIR]",
    N_ ("Read the sources again, and keep the run as far as it fits"), reload },
  { "inspect", "PATH… [OPTIONS]", N_ ("List a program’s functions and logs"), inspect,
    .flags = US_COMMAND_STANDALONE },
  { "show status", "", N_ ("Say what is open and how the run stands"), us_status_show },
  { "show source", "FILE", N_ ("Print a source file as it was compiled"), show_source,
    .flags = US_COMMAND_STANDALONE },
  { "set seed", "N|off", N_ ("Schedule at random, or round robin"), set_seed },
  { "set library", "on|off", N_ ("Step into OTP’s code"), set_library,
    .flags = US_COMMAND_STANDALONE },
  { "set system", "on|off", N_ ("Show system processes"), set_system,
    .flags = US_COMMAND_STANDALONE },
  { "set inspect", "on|off", N_ ("Give the values of an Elixir program as inspect does"),
    set_inspect, .flags = US_COMMAND_STANDALONE },
  { "set labels", "on|off", N_ ("Add to each reply the labels of its processes"), set_labels,
    .flags = US_COMMAND_STANDALONE },
  { NULL },
};
