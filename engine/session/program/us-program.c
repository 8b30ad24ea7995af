#include "us-program.h"

#include "us-code-index.h"
#include "us-command-answers.h"
#include "us-deadline.h"
#include "us-discard.h"
#include "us-file-name.h"
#include "us-languages.h"
#include "us-legacy.h"
#include "us-list.h"
#include "us-loader-elixir.h"
#include "us-program-tests.h"
#include "us-recorded-calls.h"
#include "us-recorded.h"
#include "us-refusals.h"
#include "us-request.h"
#include "us-saved-program.h"
#include "us-session-file.h"

#include <glib/gi18n-lib.h>

static gboolean
set_options (UsProgram *self, const UsOptions *options, GError **error)
{
  us_options_copy (&self->options, options);
  if (self->options.paths == NULL)
    {
      us_refuse (error, _ ("Name a source file or a folder to open."));
      return FALSE;
    }
  self->max_steps = G_MAXUINT64;
  if (options->tests != NULL && (options->call != NULL || options->log != NULL))
    return us_refuse (error, _ ("A test is the entry, so --test takes no --call or --log."));
  return us_program_choose_framework (self, error)
         && us_environment_check ((const char *const *)options->variables, error)
         && us_command_answers_check ((const char *const *)options->answers, error)
         && us_parse_number (self->options.max_steps, &self->max_steps, error);
}

/* After the loader, as a saved session has a linger of its own. A recording ends where it did. */
static gboolean
set_linger (UsProgram *self, GError **error)
{
  const char *text = self->options.linger;
  gint64 microseconds = 0;

  if (text == NULL && self->outside_functions == US_NONE
      && !us_legacy_applies (self->code, US_LEGACY_NO_LINGER))
    microseconds = US_DEFAULT_LINGER_MS * G_TIME_SPAN_MILLISECOND;
  if (g_strcmp0 (text, "0") != 0 && !us_parse_seconds (text, &microseconds, error))
    return FALSE;
  self->linger = microseconds / G_TIME_SPAN_MILLISECOND;
  return TRUE;
}

static gboolean
is_function (UsTerm term)
{
  return us_is_tuple_of (term, 3) && us_is_atom (us_tuple_get (term, 0))
         && us_is_atom (us_tuple_get (term, 1)) && us_is_small_in (us_tuple_get (term, 2), 0, 255);
}

static void
intercept_outside_functions (UsProgram *self)
{
  if (self->outside_functions != US_NONE)
    us_code_set_for_recording (self->code);
  US_FOR_EACH (function, self->outside_functions)
    if (is_function (function))
      us_world_intercept (self->code, us_tuple_get (function, 0), us_tuple_get (function, 1),
                          us_small_value (us_tuple_get (function, 2)));
}

static GStrv
list_defines (const UsProgram *self)
{
  g_autoptr (GStrvBuilder) defines = g_strv_builder_new ();

  if (self->options.defines != NULL)
    g_strv_builder_addv (defines, (const char **)self->options.defines);
  if (self->framework != NULL && self->framework->define != NULL)
    g_strv_builder_add (defines, self->framework->define);
  return g_strv_builder_end (defines);
}

static gboolean
create_loader (UsProgram *self, GError **error)
{
  const char *single_file;
  const UsLanguage *language = us_languages_choose (self->options.paths, &single_file);
  g_auto (GStrv) defines = list_defines (self);
  const UsLoaderOptions options = {
    .paths = single_file != NULL ? NULL : (const char *const *)self->options.paths,
    .include_dirs = (const char *const *)self->options.include_dirs,
    .defines = (const char *const *)defines,
    .otp_root = self->options.otp,
    .variables = (const char *const *)self->options.variables,
    .confined_to = self->options.confined_to,
    .allowed = (const char *const *)self->options.allowed,
    .get_builder = us_program_get_builder,
    .builder_data = self,
    .host = &us_program_compiler_host,
  };

  if (self->options.copy != NULL)
    return us_program_read_copy (self, &options, error);
  for (char **path = self->options.paths; *path != NULL; path++)
    if (us_path_has_suffix (*path, US_SESSION_FILE_SUFFIX))
      return us_program_read_saved (self, *path, error);
  self->language = language;
  self->single_file = g_strdup (single_file);
  self->loader = us_loader_new (self->code, &options, error);

  /* The builder has run only scripts so far, and a saved session keeps what those read. */
  if (self->builder != NULL)
    us_term_replace (&self->setup_inputs, us_program_get_setup_inputs (self->builder));
  return self->loader != NULL;
}

static gboolean
load_named (UsProgram *self, GError **error)
{
  if (self->single_file != NULL && self->options.paths[1] != NULL)
    return us_refuse (error, _ ("“%s” is a whole program: it takes no other path."),
                      self->single_file);
  return (self->options.log == NULL || us_language_require (self->language, US_FEATURE_LOG, error))
         && self->language->load (self->loader, self->code, self->single_file, error)
         && us_program_read_configs (self, error);
}

/* An include that starts with a hidden variable is not found. */
static void
explain_failure (UsProgram *self, GError **error)
{
  g_autofree char *hidden = us_sandbox_take_notice (us_loader_get_sandbox (self->loader));

  if (hidden != NULL && error != NULL)
    {
      g_autoptr (GError) fault = g_steal_pointer (error);
      const UsErrorPlace *place = us_error_get_place (fault);
      const char *cause = place != NULL ? place->cause : fault->message;

      g_set_error (error, fault->domain, fault->code, "%s%s %s", cause,
                   g_str_has_suffix (cause, ".") ? "" : ".", hidden);
      if (place != NULL)
        us_error_move_to (error, place->file, place->line, place->column);
    }
}

void
us_program_set_answers (UsProgram *self, GStrv answers)
{
  g_strfreev (self->options.answers);
  self->options.answers = answers;
  us_sandbox_set_command_answers (us_loader_get_sandbox (self->loader),
                                  (const char *const *)answers);
}

UsProgram *
us_program_new (const UsOptions *options, GError **error)
{
  return us_program_new_recorded (options, US_NONE, error);
}

UsProgram *
us_program_new_recorded (const UsOptions *options, UsTerm outside_functions, GError **error)
{
  g_autoptr (UsProgram) self = g_new0 (UsProgram, 1);
  guint64 megabytes = 0;

  self->outside_functions = us_term_ref (outside_functions);
  self->ranks = outside_functions != US_NONE ? us_ranks_new () : NULL;
  if (!set_options (self, options, error)
      || !us_parse_number (self->options.memory, &megabytes, error))
    return NULL;
  self->memory_budget = MIN (megabytes, G_MAXUINT32) << 20;
  self->code = us_code_new ();
  us_current_inspector = NULL;
  us_code_set_legacy (self->code, options->legacy);
  us_world_install_bifs (self->code);
  if (!create_loader (self, error) || !set_linger (self, error))
    return NULL;
  us_refusals_install_former (self->code);
  us_program_set_answers (self, g_steal_pointer (&self->options.answers));
  us_loader_set_host (self->loader, &us_program_compiler_host);
  us_code_set_language (self->code, self->language);
  self->otp_release = us_otp_release;
  self->map_order_release = us_map_order_release;
  us_program_make_current (self);
  intercept_outside_functions (self);
  us_program_create_first_world (self);
  if (!us_program_set_seed (self, self->options.seed, error))
    return NULL;
  if (load_named (self, error))
    return g_steal_pointer (&self);
  explain_failure (self, error);
  if (self->is_sealed)
    us_session_file_blame (self->saved_as, error);
  return NULL;
}

void
us_program_make_current (const UsProgram *self)
{
  if (self == NULL)
    return;
  us_otp_release = self->otp_release;
  us_map_order_release = self->map_order_release;
  us_current_ranks = self->ranks;
  us_current_inspector = us_loader_get_inspector (self->loader);
}

void
us_program_copy_ranks (UsProgram *self, const UsProgram *other)
{
  g_auto (UsTerm) references = other->ranks != NULL ? us_ranks_to_list (other->ranks) : US_NIL;

  g_clear_pointer (&self->ranks, us_ranks_free);
  self->ranks = us_ranks_from_list (references);
  us_program_make_current (self);
}

void
us_program_free (UsProgram *self)
{
  us_discard_catch_up ();
  g_clear_pointer (&self->code_index, us_code_index_free);
  g_clear_pointer (&self->world, us_world_free);
  g_clear_pointer (&self->build_worlds, g_ptr_array_unref);
  g_clear_pointer (&self->builder, us_program_free);
  g_clear_pointer (&self->loader, us_loader_free);
  g_clear_pointer (&self->code, us_code_free);
  g_clear_pointer (&self->ranks, us_ranks_free);
  us_options_clear (&self->options);
  g_clear_pointer (&self->saved, json_object_unref);
  us_term_unref (self->setup_inputs);
  us_term_unref (self->outside_functions);
  g_free (self->saved_as);
  g_free (self->caveat);
  g_clear_pointer (&self->unreplayed, json_object_unref);
  g_strfreev (self->configs);
  g_free (self->single_file);
  g_free (self->call);
  g_free (self);
}
