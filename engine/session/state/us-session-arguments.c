/* Finding the processes, events and frames that a request names. */
#include "us-session.h"

#include "us-crash.h"
#include "us-events.h"
#include "us-frames.h"
#include "us-labels.h"

#include <glib/gi18n-lib.h>

/* Also reads a system number as texts print it, "s3". One too big for any run becomes one that is
 * in none. */
static gboolean
read_number (UsRequest *request, guint position, guint32 *number, GError **error)
{
  const char *word = us_request_get_word (request, position);
  gboolean system = word[0] == 's' && g_ascii_isdigit (word[1]);
  guint64 read = 0;

  if (!us_parse_number (word + system, &read, error))
    return FALSE;
  *number = MIN (read + (system ? US_SYSTEM_BASE : 0), G_MAXINT32);
  return TRUE;
}

gboolean
us_session_refuse_about (UsSession *self, const UsProcess *process, GError **error,
                         const char *predicate, ...)
{
  g_autofree char *who = us_process_label_first (self->world, process);
  g_autofree char *rest = NULL;
  va_list arguments;

  va_start (arguments, predicate);
  rest = g_strdup_vprintf (predicate, arguments);
  va_end (arguments);
  /* Translators: a process, and then the rest of a sentence, such as "has exited." */
  return us_refuse (error, C_ ("subject, predicate", "%s %s"), who, rest);
}

UsProcess *
us_session_get_process (UsSession *self, UsRequest *request, guint position, gboolean unborn_too,
                        GError **error)
{
  const char *word = us_request_get_word (request, position);
  UsProcess *process;
  guint32 number;

  if (g_str_equal (word, "here"))
    process = us_world_find_process (self->world, self->here) ?: us_world_get_entry (self->world);
  else if (read_number (request, position, &number, NULL))
    process = us_world_find_process (self->world, number);
  else
    process = us_world_find_labelled (self->world, word);
  if (process == NULL)
    us_refuse (error, _ ("There is no process %s."), word);
  else if (unborn_too || us_world_is_spawned (self->world, process))
    return process;
  else
    us_session_refuse_about (self, process, error, _ ("is not spawned yet."));
  return NULL;
}

UsEventId
us_session_get_event (UsSession *self, UsRequest *request, guint position, GError **error)
{
  guint32 id;

  if (!read_number (request, position, &id, error))
    return US_NO_EVENT;
  if (id >= us_world_get_history (self->world)->n_events)
    us_refuse (error, _ ("There is no event %s."), us_request_get_word (request, position));
  else if (us_event_is_dropped (us_event_get (self->world, id)))
    us_refuse (error, _ ("Event %u was replaced by another future."), id);
  else
    return id;
  return US_NO_EVENT;
}

UsEventId
us_session_get_send (UsSession *self, UsRequest *request, guint position, GError **error)
{
  guint32 number;
  UsEventId id;

  if (!read_number (request, position, &number, error))
    return US_NO_EVENT;
  if ((id = us_world_find_message (self->world, number)) == US_NO_EVENT)
    us_refuse (error, _ ("There is no message %s."), us_request_get_word (request, position));
  return id;
}

guint
us_session_get_default_frame (UsSession *self, const UsMachine *machine, UsFrame *frame)
{
  *frame = us_machine_get_top_frame (machine);
  return self->library ? 0 : us_machine_find_own_frame (machine, frame);
}

const UsMachine *
us_session_get_machine (UsSession *self, UsProcess *process)
{
  guint64 step;

  if (self->fault.machine != NULL && self->fault.process == process)
    return self->fault.machine;
  if ((step = us_process_find_fault_step (self->world, process, &self->progress)) == US_NO_STEP)
    return us_world_get_machine (self->world, process);
  us_cursor_clear (&self->fault);
  us_cursor_init (&self->fault, self->world, process, step);
  return self->fault.machine;
}

/* Until then a new process has no code to show. If that fails, its first step will say why. */
static void
load_first_module (UsSession *self, UsProcess *process)
{
  if (us_is_tuple (process->start))
    us_world_ensure_loaded (self->world, us_tuple_get (process->start, 0), NULL);
}

gboolean
us_session_find_frame (UsSession *self, guint32 number, UsProcess **process, UsFrame *frame)
{
  *process = us_world_find_process (self->world, number);
  if (*process == NULL || !us_world_is_spawned (self->world, *process) || (*process)->failed)
    return FALSE;
  load_first_module (self, *process);
  us_session_get_default_frame (self, us_session_get_machine (self, *process), frame);
  return TRUE;
}

gboolean
us_session_get_frame (UsSession *self, UsRequest *request, UsProcess *process, UsFrame *frame,
                      guint *level, GError **error)
{
  const UsMachine *machine;
  guint64 wanted;

  if (process->failed)
    return us_session_refuse_about (self, process, error,
                                    _ ("never ran: its node was not running."));
  load_first_module (self, process);
  machine = us_session_get_machine (self, process);
  wanted = us_session_get_default_frame (self, machine, frame);
  if (!us_request_get_number_option (request, "frame", &wanted, error))
    return FALSE;
  if (!us_machine_get_frame (machine, wanted, frame))
    return us_session_refuse_about (self, process, error, _ ("has no frame %s."),
                                    us_request_get_option (request, "frame"));
  *level = wanted;
  return TRUE;
}
