#include "us-crash.h"

#include "us-events.h"
#include "us-failure.h"
#include "us-frames.h"
#include "us-inspect.h"
#include "us-list.h"
#include "us-phrase.h"
#include "us-print.h"
#include "us-test-failure.h"
#include "us-test-report.h"
#include "us-text.h"

#include <glib/gi18n-lib.h>

UsEventId
us_process_get_exit (UsWorld *world, const UsProcess *process)
{
  const UsTrack *track = &process->track;

  if (process->dropped || !us_process_has_exited (process) || track->n_done == 0)
    return US_NO_EVENT;
  return track->events.items[track->n_done - 1];
}

gboolean
us_exit_is_by_signal (const UsEvent *exit)
{
  return us_tuple_get (exit->detail, 0) == US_ATOM ("signal");
}

UsTerm
us_exit_get_exception (const UsEvent *exit)
{
  return US_TUPLE (us_exit_is_by_signal (exit) ? US_ATOM ("exit") : us_tuple_get (exit->detail, 0),
                   us_term_ref (us_tuple_get (exit->detail, 1)));
}

/* A behaviour exits with {Reason, Stack}. */
static UsTerm
strip_stack (UsTerm reason)
{
  UsTerm stack = us_is_tuple_of (reason, 2) ? us_tuple_get (reason, 1) : US_NIL;

  return us_is_cons (stack) && us_is_tuple_of (us_head (stack), 4)
                 && us_is_list (us_tuple_get (us_head (stack), 3))
             ? us_tuple_get (reason, 0)
             : reason;
}

static UsTerm
get_reason (const UsEvent *exit)
{
  UsTerm ending = us_event_get_ending (exit);

  return us_tuple_get (ending, 0) == US_ATOM ("return") ? exit->value
                                                        : strip_stack (us_tuple_get (ending, 1));
}

char *
us_exit_describe_error (const UsEvent *exit)
{
  UsTerm ending = us_event_get_ending (exit);
  UsTerm reason = us_tuple_get (ending, 1);

  if (us_tuple_get (ending, 0) == US_ATOM ("error"))
    return us_phrase_error (reason, us_exit_get_stack (exit));
  if (us_tuple_get (ending, 0) == US_ATOM ("return") || strip_stack (reason) == reason)
    return NULL;
  return us_phrase_error (us_tuple_get (reason, 0), us_tuple_get (reason, 1));
}

char *
us_world_describe_entry_error (UsWorld *world)
{
  UsEventId exit = us_process_get_exit (world, us_world_get_entry (world));

  return exit != US_NO_EVENT ? us_exit_describe_error (us_event_get (world, exit)) : NULL;
}

char *
us_exit_describe_reason (const UsEvent *exit)
{
  if (us_event_fails_test (exit))
    return us_test_failure_summarize (exit);
  return us_exit_describe_error (exit) ?: us_phrase_term (get_reason (exit), US_MESSAGE_LIMIT);
}

char *
us_failed_test_describe (const UsEvent *event)
{
  g_autofree char *name = us_event_get_test_name (event);

  /* Translators: a test's name. */
  return g_strdup_printf (_ ("%s fails"), name);
}

char *
us_exit_print_reason (const UsEvent *exit, gboolean with_labels)
{
  return with_labels ? us_exit_describe_reason (exit)
                     : us_exit_describe_error (exit) ?: us_term_describe (get_reason (exit), US_MESSAGE_LIMIT);
}

UsTerm
us_exit_get_stack (const UsEvent *exit)
{
  UsTerm ending = us_event_get_ending (exit);

  return us_tuple_size (ending) == 3 && !us_exit_is_by_signal (exit) ? us_tuple_get (ending, 2)
                                                                     : US_NIL;
}

UsEventId
us_world_find_crash (UsWorld *world)
{
  UsEventId latest[2] = { US_NO_EVENT, US_NO_EVENT };
  UsEventId failure = us_world_find_failed_test (world);

  for (guint32 i = 0; i < us_world_get_n_processes (world); i++)
    {
      const UsProcess *process = us_world_get_process (world, i);
      UsEventId id = us_process_get_exit (world, process);
      UsEventId *place;

      if (id == US_NO_EVENT || us_process_is_system (process)
          || !us_event_is_crash (us_event_get (world, id)))
        continue;
      place = &latest[us_exit_is_by_signal (us_event_get (world, id))
                      || us_world_exit_follows_parent (world, id)];
      if (*place == US_NO_EVENT || *place < id)
        *place = id;
      if (place == latest && us_world_judge_event (world, id, FALSE) == US_SEVERITY_FAILURE)
        failure = MIN (failure, id);
    }
  if (failure != US_NO_EVENT || us_world_runs_tests (world))
    return failure;
  if (latest[0] != US_NO_EVENT)
    return latest[0];

  /* What is killed once the entry has ended is being cleared away. */
  return latest[1] <= us_process_get_exit (world, us_world_get_entry (world)) ? latest[1]
                                                                              : US_NO_EVENT;
}

/* A program may raise with any stack of its own making, so nothing about an entry is assumed. */
static UsTerm
get_location (UsTerm entry, UsTerm key)
{
  US_FOR_EACH (item, us_is_tuple_of (entry, 4) ? us_tuple_get (entry, 3) : US_NIL)
    {
      if (us_is_record (item, key, 2))
        return us_tuple_get (item, 1);
    }
  return US_NONE;
}

gboolean
us_exit_find_fault (UsWorld *world, const UsEvent *exit, UsCrashSite *fault)
{
  US_FOR_EACH (entry, us_exit_get_stack (exit))
    {
      UsTerm number = get_location (entry, US_ATOM ("line"));
      const UsModule *module;

      if (!us_is_small_in (number, 1, G_MAXINT32) || !us_is_atom (us_tuple_get (entry, 0))
          || !us_is_atom (us_tuple_get (entry, 1)))
        continue;
      module = us_code_find_module (us_world_get_code (world), us_tuple_get (entry, 0));
      if (module != NULL && !module->library)
        {
          UsTerm arguments = us_tuple_get (entry, 2);

          *fault = (UsCrashSite){ module, us_tuple_get (entry, 1),
                                  us_is_small (arguments) ? us_small_value (arguments)
                                                          : us_list_length (arguments),
                                  us_small_value (number) };
          return TRUE;
        }
    }
  return FALSE;
}

static gboolean
is_at_fault (UsMachine *machine, const UsSite *site, gpointer data)
{
  const UsCrashSite *fault = data;

  return site->line == fault->line && site->function->module == fault->module;
}

guint64
us_process_find_fault_step (UsWorld *world, UsProcess *process, const UsProgress *progress)
{
  UsEventId id = us_process_get_exit (world, process);
  const UsEvent *exit = id != US_NO_EVENT ? us_event_get (world, id) : NULL;
  UsCrashSite fault;
  UsScan scan = { world, is_at_fault, NULL, &fault, progress };
  UsFrame frame;

  if (exit == NULL || us_exit_is_by_signal (exit))
    return US_NO_STEP;
  us_machine_find_own_frame (us_world_get_machine (world, process), &frame);
  if (!us_site_is_library (frame.site))
    return US_NO_STEP;
  if (us_event_is_crash (exit) && us_exit_find_fault (world, exit, &fault))
    return us_scan_last (&scan, process, 0, exit->step);
  return us_process_find_last_call (world, process, exit->step);
}

/* A process that a link killed is not to blame. */
static UsProcess *
follow_links (UsWorld *world, UsProcess *process)
{
  UsEventId id;

  while ((id = us_process_get_exit (world, process)) != US_NO_EVENT
         && us_exit_is_by_signal (us_event_get (world, id)))
    {
      const UsSignal *signal =
          us_world_get_signal (world, us_world_find_delivered_signal (world, id));

      if (signal->kind != US_SIGNAL_LINK_EXIT
          || us_process_get_exit (world, us_world_get_process (world, signal->from)) >= id)
        break;
      process = us_world_get_process (world, signal->from);
    }
  return process;
}

static gboolean
calls_macro_fun (UsMachine *machine, const UsSite *site, gpointer data)
{
  const UsSite *inner = data;

  return site->function != inner->function && site->function->module == inner->function->module
         && memcmp (&site->span, &inner->span, sizeof site->span) == 0;
}

/* An assertion is a macro that calls a fun of its own, which lacks the test's variables. All the
 * code of a macro has one span. Returns: the step of that call, or else @step. */
static guint64
leave_macro (UsWorld *world, UsProcess *process, guint64 step, const UsProgress *progress)
{
  UsScan scan = { world, calls_macro_fun, .progress = progress };
  guint64 call = US_NO_STEP;
  const UsSite *site;
  UsCursor cursor;

  us_cursor_init (&cursor, world, process, step);
  scan.data = (gpointer)(site = us_machine_get_site (cursor.machine));
  if (site->function->parent != NULL)
    call = us_scan_last (&scan, process, 0, step);
  us_cursor_clear (&cursor);
  return call != US_NO_STEP ? call : step;
}

guint64
us_failure_find_step (const UsFailure *self, UsWorld *world, const UsProgress *progress,
                      UsProcess **process)
{
  const UsEvent *event = self->event != US_NO_EVENT ? us_event_get (world, self->event) : NULL;
  UsCrashSite fault;
  UsScan scan = { world, is_at_fault, NULL, &fault, progress };
  guint64 step = US_NO_STEP;

  if (event == NULL || event->kind != US_KIND_TEST || event->track != self->process->index)
    {
      *process = follow_links (world, self->process);
      return us_process_find_fault_step (world, *process, progress);
    }
  *process = self->process;
  if (us_exit_find_fault (world, event, &fault))
    step = us_scan_last (&scan, *process, 0, event->step);
  return step != US_NO_STEP ? leave_macro (world, *process, step, progress)
                            : us_process_find_last_call (world, *process, event->step);
}

/* As Elixir names a fun, which the compiler calls -Name/Arity-fun-N-. */
static gboolean
add_anonymous (GString *out, UsTerm entry)
{
  UsTerm name = us_tuple_get (entry, 1);
  g_auto (GStrv) parts = us_current_inspector != NULL && us_is_atom (name) ? g_regex_split_simple (
                             "^-(.+)(/[0-9]+)-(?:fun|lc|lbc)[^/]*-$", us_atom_name (name), 0, 0)
                                                                           : NULL;

  if (parts == NULL || g_strv_length (parts) < 3)
    return FALSE;
  us_phrase_add_term (g_string_append (out, "anonymous fn/"), us_tuple_get (entry, 2));
  us_phrase_add_function (g_string_append (out, " in "), us_tuple_get (entry, 0),
                          us_atom (parts[1]));
  g_string_append (out, parts[2]);
  return TRUE;
}

char *
us_stack_entry_describe (UsTerm entry)
{
  g_autofree char *file = us_string_to_utf8 (get_location (entry, US_ATOM ("file")));
  GString *out = g_string_new (NULL);

  /* Translators: followed by a function, in a stack trace. */
  g_string_printf (out, "%s ", _ ("in"));
  if (!us_is_tuple_of (entry, 4) || !us_is_small (us_tuple_get (entry, 2)))
    {
      g_autofree char *call = us_start_describe (entry);

      g_string_append (out, call);
    }
  else if (!add_anonymous (out, entry))
    {
      g_string_append (out,
                       us_tuple_get (entry, 0) == US_ATOM ("erlang") && us_current_inspector == NULL
                           ? "erlang:"
                           : "");
      us_phrase_add_function (out, us_tuple_get (entry, 0), us_tuple_get (entry, 1));
      us_phrase_add_term (g_string_append_c (out, '/'), us_tuple_get (entry, 2));
    }
  if (file != NULL)
    {
      g_autofree char *name = g_path_get_basename (file);

      g_string_append_printf (out, " (%s:", name);
      us_phrase_add_term (out, get_location (entry, US_ATOM ("line")));
      g_string_append_c (out, ')');
    }
  return us_phrase_finish (out);
}
