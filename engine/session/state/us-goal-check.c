#include "us-goal-check.h"

#include "us-crash.h"
#include "us-event-text.h"
#include "us-events.h"
#include "us-follow.h"
#include "us-frame-evaluation.h"
#include "us-frames.h"
#include "us-labels.h"
#include "us-language.h"
#include "us-outcome.h"
#include "us-phrase.h"
#include "us-print.h"
#include "us-probe.h"
#include "us-transcript.h"

#include <glib/gi18n-lib.h>
#include <locale.h>
#include <string.h>

/* A lesson names events in English, whatever language its reader has chosen. */
static char *
describe_in_english (UsWorld *world, UsEventId id, char *(*describe) (UsWorld *, UsEventId))
{
  locale_t english = newlocale (LC_ALL_MASK, "C", (locale_t)0);
  locale_t chosen = uselocale (english);
  char *text = describe (world, id);

  uselocale (chosen);
  freelocale (english);
  return text;
}

static gint64
count_events (UsWorld *world, const UsCheck *check)
{
  const UsHistory *history = us_world_get_history (world);
  g_autofree char *start = g_strconcat (check->subject.text, "*", NULL);
  g_autoptr (GPatternSpec) pattern = g_pattern_spec_new (start);
  gint64 count = 0;

  for (UsEventId id = 0; id < history->n_events; id++)
    {
      const UsEvent *event = us_history_event (history, id);
      g_autofree char *text = NULL;
      const UsProcess *process;

      if (!us_event_is_done (event) || us_event_is_system (world, event))
        continue;
      process = us_event_get_process (world, event);
      if (check->process != US_CHECK_ANY && (process == NULL || process->number != check->process))
        continue;
      text = describe_in_english (world, id, us_event_describe_plainly);
      if (!g_pattern_spec_match_string (pattern, text))
        {
          g_free (text);
          text = describe_in_english (world, id, us_event_describe);
        }
      count += g_pattern_spec_match_string (pattern, text);
    }
  return count;
}

static gint64
count_printed (UsWorld *world, const char *wanted)
{
  g_autofree char *output = us_transcript_get_text (world);
  gint64 count = 0;

  for (const char *at = output; (at = strstr (at, wanted)) != NULL; at += strlen (wanted))
    count++;
  return count;
}

static gboolean
has_returned (UsWorld *world, const UsCheck *check)
{
  g_auto (UsTerm) pattern =
      us_probe_compile_pattern (us_world_get_code (world), check->subject.text, NULL);
  g_auto (UsTerm) value = US_NONE;

  return g_str_equal (us_outcome_get (world, &value), "returned")
         && us_probe_matches (world, pattern, value);
}

/* A variable that is not bound just now is no fault of the lesson: the expression does not hold. */
static gboolean
is_true (UsSession *session, const UsCheck *check)
{
  gint64 number =
      check->process != US_CHECK_ANY ? check->process : us_world_get_entry (session->world)->number;
  g_auto (UsTerm) value = US_NONE;
  UsProcess *process;
  UsFrame frame;

  if (us_session_find_frame (session, number, &process, &frame))
    value = us_session_evaluate (session, check->subject.text, process, &frame, NULL, NULL, NULL);
  return value == US_ATOM ("true");
}

static gboolean
is_at (UsSession *session, const UsCheck *check)
{
  g_autofree char *name = NULL;
  g_autofree char *place = NULL;
  UsProcess *process;
  UsFrame frame;

  if (!us_session_find_frame (session, check->process, &process, &frame)
      || us_process_has_exited (process) || !us_site_has_source (frame.site))
    return FALSE;
  name = g_filename_display_basename (frame.site->file);
  place = g_strdup_printf ("%s:%u", name, frame.site->span.start_line);
  return g_str_equal (place, check->subject.text);
}

static gboolean
is_enough (const UsCheck *check, gint64 count)
{
  return check->times == US_CHECK_ANY ? count > 0 : count == check->times;
}

static gboolean
is_so (const UsCheck *self, const UsCheckedRun *run)
{
  switch (self->kind)
    {
    case US_CHECK_DONE:
      return is_enough (self, count_events (run->world, self));
    case US_CHECK_PRINTED:
      return is_enough (self, count_printed (run->world, self->subject.text));
    case US_CHECK_RETURNED:
      return has_returned (run->world, self);
    case US_CHECK_CRASHED:
      return run->failure.verdict == US_VERDICT_CRASH;
    case US_CHECK_DEADLOCKED:
      return run->failure.verdict == US_VERDICT_DEADLOCK;
    case US_CHECK_HOLDS:
      return is_true (run->session, self);
    case US_CHECK_AT:
      return is_at (run->session, self);
    case US_CHECK_SAFE:
      return run->failure.verdict == US_VERDICT_OK;
    default:
      return TRUE;
    }
}

gboolean
us_check_holds (const UsCheck *self, const UsCheckedRun *run)
{
  return is_so (self, run) != self->negated;
}

gboolean
us_check_compile (const UsCheck *self, UsSession *session, GError **error)
{
  const UsLanguage *language = us_world_get_language (session->world);
  g_auto (UsTerm) pattern = US_NONE;

  if (self->kind == US_CHECK_HOLDS && language->check_expression != NULL)
    return language->check_expression (self->subject.text, error);
  if (self->kind != US_CHECK_RETURNED)
    return TRUE;
  pattern = us_probe_compile_pattern (session->program->code, self->subject.text, error);
  return pattern != US_NONE;
}

/* Findings */

static char *
describe_verdict (const UsCheckedRun *run)
{
  const UsEvent *event;
  g_autofree char *reason = NULL;
  g_autofree char *who =
      run->failure.process != NULL ? us_process_label (run->world, run->failure.process) : NULL;

  if (run->failure.verdict == US_VERDICT_DEADLOCK)
    return g_strdup_printf (_ ("In some run it deadlocked: %s waits for ever."), who);
  if (run->failure.verdict != US_VERDICT_CRASH)
    return g_strdup (_ ("In some run it ended well."));
  event = us_event_get (run->world, run->failure.event);
  if (event->kind != US_KIND_EXIT)
    return g_strdup (_ ("In some run it halted with an error status."));
  reason = us_exit_describe_reason (event);
  return g_strdup_printf (_ ("In some run %s crashed with %s."), who, reason);
}

static char *
describe_result (const UsCheck *self, const UsCheckedRun *run)
{
  g_auto (UsTerm) value = US_NONE;
  g_autofree char *text = NULL;

  if (!g_str_equal (us_outcome_get (run->world, &value), "returned"))
    return run->failure.verdict != US_VERDICT_OK
               ? describe_verdict (run)
               : g_strdup_printf (_ ("In some run it ended without returning %s."),
                                  self->subject.text);
  text = us_term_describe (value, US_MESSAGE_LIMIT);
  if (self->negated)
    return g_strdup_printf (_ ("In some run it returned %s, which it must not."), text);
  return g_strdup_printf (_ ("In some run it returned %s, not %s."), text, self->subject.text);
}

static char *
describe_count (const UsCheck *self, const UsCheckedRun *run)
{
  gboolean prints = self->kind == US_CHECK_PRINTED;
  const char *text = self->subject.text;
  gulong n = prints ? count_printed (run->world, text) : count_events (run->world, self);
  GString *out = g_string_new (NULL);

  if (n == 0)
    g_string_printf (
        out, prints ? _ ("In some run it never printed “%s”") : _ ("In some run it never did “%s”"),
        text);
  else
    g_string_printf (out,
                     prints ? ngettext ("In some run it printed “%s” %lu time",
                                        "In some run it printed “%s” %lu times", n)
                            : ngettext ("In some run it did “%s” %lu time",
                                        "In some run it did “%s” %lu times", n),
                     text, n);
  if (self->process != US_CHECK_ANY)
    {
      g_autofree char *who = us_follower_name (&(UsFollower){ run->world }, self->process);

      /* Translators: %s is a process. */
      g_string_append_printf (out, _ (" in %s"), who);
    }
  if (self->negated)
    g_string_append (out, _ (", which the goal rules out"));
  else if (n > 0)
    /* Translators: "In some run it printed “sold” 4 times, not 3." */
    g_string_append_printf (out, _ (", not %ld"), (glong)self->times);
  g_string_append_c (out, '.');

  /* A deadlock may be only a server that waits for more. */
  if (run->failure.verdict == US_VERDICT_CRASH)
    {
      g_autofree char *crash = describe_verdict (run);

      g_string_append_printf (out, " %s", crash);
    }
  return g_string_free (out, FALSE);
}

char *
us_check_describe_failure (const UsCheck *self, const UsCheckedRun *run)
{
  if (self->kind == US_CHECK_DONE || self->kind == US_CHECK_PRINTED)
    return describe_count (self, run);
  return self->kind == US_CHECK_RETURNED ? describe_result (self, run) : describe_verdict (run);
}

/* Returns: the last output that has @wanted in it, or US_NO_EVENT. */
static UsEventId
find_output (UsWorld *world, const char *wanted)
{
  const UsIds *outputs = us_world_list_outputs (world);

  for (guint32 i = outputs->length; i-- > 0;)
    {
      g_autoptr (GString) text = g_string_new (NULL);

      if (us_event_is_done (us_event_get (world, outputs->items[i])))
        us_transcript_append_event (world, outputs->items[i], text);
      if (text->len > 0 && strstr (text->str, wanted) != NULL)
        return outputs->items[i];
    }
  return US_NO_EVENT;
}

UsEventId
us_check_find_symptom (const UsCheck *self, UsWorld *world)
{
  UsFailure failure = us_world_find_failure (world, FALSE);
  UsEventId output;

  if (failure.verdict == US_VERDICT_CRASH)
    return failure.process != us_world_get_entry (world) ? failure.event : US_NO_EVENT;
  if (self->kind != US_CHECK_PRINTED)
    return US_NO_EVENT;
  output = find_output (world, self->subject.text);
  return output != US_NO_EVENT ? output : find_output (world, "");
}
