/* Choosing a program's entry call, and starting its first process. */
#include "us-program.h"

#include "us-cauder-follow.h"
#include "us-error.h"
#include "us-language.h"
#include "us-program-tests.h"

#include <glib/gi18n-lib.h>

gboolean
us_program_start_at (UsProgram *self, UsTerm node, guint32 number, GError **error)
{
  UsTerm start;

  g_assert (self->call != NULL);
  start = us_is_test_call (self->call)
              ? us_test_call_read (self->call, error)
              : self->language->compile_call (self->world, self->call, error);
  if (start == US_NONE)
    return FALSE;
  us_world_start (self->world, node != US_NONE ? node : us_test_start_get_node (start), number,
                  start);

  /* Its set-up takes in the configuration, of which the logger's matters even to a program that
   * never asks for an application. */
  if (us_loader_get_config (self->loader) != US_NIL)
    return us_world_ensure_loaded (self->world, US_ATOM ("application_controller"), error);
  return us_world_prepare_modules (self->world, error);
}

gboolean
us_program_start (UsProgram *self, const UsProgress *progress, gboolean *needs_call, GError **error)
{
  g_autoptr (UsCauderLog) log = NULL;
  g_auto (UsIds) settled = { 0 };
  const char *chosen = self->options.call;
  g_autofree char *test_call = NULL;
  gboolean started;

  if (self->options.log != NULL && (log = us_cauder_log_read (self->options.log, error)) == NULL)
    return FALSE;
  if (self->options.tests != NULL)
    {
      if ((test_call = us_program_make_chosen_call (self, error)) == NULL)
        return FALSE;
      chosen = test_call;
    }
  if (chosen == NULL && log != NULL)
    chosen = log->call;
  self->call = chosen != NULL ? g_strdup (chosen) : self->language->get_default_call (self->loader);
  if (self->call == NULL)
    started =
        us_refuse (error, _ ("Choose the entry with --call, as in --call 'module:function()'."));
  else
    started = us_program_start_at (self, log != NULL ? log->node : US_NONE,
                                   log != NULL ? log->first_process : 0, error);
  *needs_call = !started && chosen == NULL;
  if (started)
    us_language_settle (self->world, &settled);
  return started && (log == NULL || us_cauder_log_follow (log, self->world, progress, error));
}
