#include "us-saved-program.h"

#include "us-command-answers.h"
#include "us-file-name.h"
#include "us-languages.h"
#include "us-loader-layout.h"
#include "us-map.h"
#include "us-recorded.h"
#include "us-request.h"
#include "us-saved-json.h"
#include "us-saved-sources.h"
#include "us-session-file.h"

#include <glib/gi18n-lib.h>

static JsonArray *
list_configs (const UsProgram *program)
{
  JsonArray *paths = json_array_new ();

  for (char **path = program->configs; *path != NULL; path++)
    {
      g_autofree char *valid = g_utf8_make_valid (*path, -1);

      json_array_add_string_element (paths, valid);
    }
  return paths;
}

static JsonArray *
list_answers (const UsProgram *program)
{
  JsonArray *answers = json_array_new ();

  for (GStrv answer = program->options.answers; *answer != NULL; answer++)
    json_array_add_string_element (answers, *answer);
  return answers;
}

/* Those that are given now take the place of saved ones. */
static gboolean
read_answers (UsProgram *self, JsonArray *saved, GError **error)
{
  g_auto (GStrv) given = g_steal_pointer (&self->options.answers);

  for (guint i = 0; i < us_saved_count (saved); i++)
    us_command_answers_add (&self->options.answers, us_saved_string_at (saved, i) ?: "");
  for (GStrv answer = given; answer != NULL && *answer != NULL; answer++)
    us_command_answers_add (&self->options.answers, *answer);
  return us_command_answers_check ((const char *const *)self->options.answers, NULL)
         || us_saved_damaged (error, "answers");
}

JsonObject *
us_program_to_saved (UsProgram *program)
{
  g_autoptr (GVariant) sources = us_loader_save (program->loader);
  g_auto (UsTerm) setup_inputs = us_program_get_setup_inputs (program);
  JsonNode *inputs = us_saved_term_new (setup_inputs);
  JsonObject *object = json_object_new ();

  json_object_set_string_member (object, "language", program->language->name);
  us_json_take (object, "file", g_strdup (program->single_file));
  json_object_set_string_member (object, "call", program->call);
  if (*program->configs != NULL)
    json_object_set_array_member (object, "configs", list_configs (program));
  json_object_set_object_member (object, "sources", us_saved_sources_to_json (sources));
  if (inputs != NULL)
    json_object_set_member (object, "setup_inputs", inputs);
  if (program->outside_functions != US_NONE)
    json_object_set_member (object, "outside_functions",
                            us_saved_term_new (program->outside_functions));
  if (program->ranks != NULL)
    {
      g_auto (UsTerm) references = us_ranks_to_list (program->ranks);

      json_object_set_member (object, "reference_order", us_saved_term_new (references));
    }
  if (program->options.answers != NULL)
    json_object_set_array_member (object, "answers", list_answers (program));
  us_saved_set_legacy (object, us_code_get_legacy (program->code));
  us_json_take (object, "linger", g_strdup (program->options.linger));
  us_json_take (object, "caveat", g_strdup (program->caveat));
  if (program->unreplayed != NULL)
    json_object_set_object_member (object, "unreplayed", json_object_ref (program->unreplayed));
  return object;
}

/* Before any other term is read: a map is sorted by them. */
static void
read_ranks (UsProgram *self, JsonObject *program)
{
  g_auto (UsTerm) references =
      us_saved_term_read (json_object_get_member (program, "reference_order"), NULL);

  self->ranks = us_ranks_from_list (references);
  us_current_ranks = self->ranks;
}

static void
read_configs (UsProgram *self, JsonArray *paths, GVariant *sources)
{
  self->configs = g_new0 (char *, us_saved_count (paths) + 1);
  for (guint i = 0; i < us_saved_count (paths); i++)
    {
      self->configs[i] = g_strdup (us_saved_string_at (paths, i));
      us_saved_sources_restore_path (sources, &self->configs[i]);
    }
}

/* @options: used only if it is not sealed */
static gboolean
read_saved_program (UsProgram *self, const UsLoaderOptions *options, GError **error)
{
  JsonObject *program = us_saved_get_object (self->saved, "program");
  const char *language = us_saved_get_string (program, "language");
  const char *seed = us_saved_get_string (self->saved, "seed");
  g_autoptr (GVariant) sources = NULL;
  UsLegacySet legacy;

  self->call = g_strdup (us_saved_get_string (program, "call"));
  if (self->call == NULL || language == NULL)
    return us_saved_damaged (error, "program");
  if ((self->language = us_languages_find (language)) == NULL)
    return us_refuse (error, _ ("it needs a newer Unsend, which knows the language “%s”"),
                      language);
  if (self->language->single_file_suffix != NULL
      && (self->single_file = g_strdup (us_saved_get_string (program, "file"))) == NULL)
    return us_saved_damaged (error, "file");
  if (!us_saved_get_legacy (program, &legacy, error)
      || !read_answers (self, us_saved_get_array (program, "answers"), error))
    return FALSE;
  us_code_set_legacy (self->code, legacy);
  read_ranks (self, program);
  self->caveat = g_strdup (us_saved_get_string (program, "caveat"));
  if (us_saved_get_object (program, "unreplayed") != NULL)
    self->unreplayed = json_object_ref (us_saved_get_object (program, "unreplayed"));
  self->outside_functions =
      us_saved_term_read (json_object_get_member (program, "outside_functions"), NULL);
  self->setup_inputs = us_saved_term_read (json_object_get_member (program, "setup_inputs"), NULL);
  if (!us_is_map (self->setup_inputs))
    us_term_replace (&self->setup_inputs, us_map_new (0, NULL));
  if (!us_parse_number (seed, &self->seed, NULL))
    return us_saved_damaged (error, "seed");
  if (self->options.seed == NULL)
    self->options.seed = g_strdup (seed);
  if (self->options.linger == NULL)
    self->options.linger = g_strdup (us_saved_get_string (program, "linger"));

  sources = us_saved_sources_from_json (us_saved_get_object (program, "sources"), error);
  if (sources == NULL)
    return FALSE;
  read_configs (self, us_saved_get_array (program, "configs"), sources);
  if (self->single_file != NULL)
    us_saved_sources_restore_path (sources, &self->single_file);
  self->loader = self->is_sealed
                     ? us_loader_new_saved (self->code, sources, self->options.otp, error)
                     : us_loader_new_copy (self->code, sources, options, error);
  return self->loader != NULL;
}

/* Its runs are then of no use, so it opens as sources do. */
static gboolean
start_afresh (UsProgram *self, GError **error)
{
  g_clear_pointer (&self->saved, json_object_unref);
  g_clear_pointer (&self->caveat, g_free);
  g_clear_pointer (&self->unreplayed, json_object_unref);
  if (self->options.call == NULL)
    self->options.call = g_strdup (self->call);
  g_clear_pointer (&self->call, g_free);
  for (char **path = self->options.given; self->single_file == NULL && *path != NULL; path++)
    if (!us_loader_add_file (self->loader, *path, error))
      return FALSE;
  return TRUE;
}

gboolean
us_program_read_saved (UsProgram *self, const char *path, GError **error)
{
  const UsOptions *options = &self->options;
  g_autofree char *shown = g_filename_display_name (path);

  if (options->paths[1] != NULL || (options->call != NULL && options->given == NULL)
      || options->log != NULL || options->include_dirs != NULL || options->defines != NULL
      || options->variables != NULL || options->configs != NULL || options->tests != NULL)
    return us_refuse (error,
                      _ ("“%s” has its own sources and call: it takes no other path, and no "
                         "--call, --test, --log, --config, --env, -I or -D."),
                      shown);
  self->is_sealed = TRUE;
  self->saved_as = g_strdup (path);
  if ((self->saved = us_session_file_read (self->saved_as, error)) == NULL)
    return FALSE;
  if (!read_saved_program (self, NULL, error))
    us_session_file_blame (path, error);
  return self->loader != NULL && (options->given == NULL || start_afresh (self, error));
}

gboolean
us_program_read_copy (UsProgram *self, const UsLoaderOptions *options, GError **error)
{
  self->saved_as = g_strdup (self->options.paths[0]);
  self->is_sealed = us_path_has_suffix (self->saved_as, US_SESSION_FILE_SUFFIX);
  self->saved = us_session_file_read (self->options.copy, error);
  return self->saved != NULL && read_saved_program (self, options, error);
}
