/* Making the event of one decision, or saying why it does not fit. */
#include "us-bits.h"
#include "us-error.h"
#include "us-events.h"
#include "us-faults.h"
#include "us-labels.h"
#include "us-list.h"
#include "us-output.h"
#include "us-position.h"
#include "us-recorded-calls.h"
#include "us-recorded.h"
#include "us-saved-edit.h"
#include "us-saved-json.h"
#include "us-schedule-reader.h"

#include <glib/gi18n-lib.h>

/* Output that the schedule does not have is let through, so that adding a trace to a program keeps
 * its run; but not for ever. */
#define MAX_EXTRA_OUTPUTS 10000

static UsEventId
damaged (UsScheduleReader *self)
{
  us_saved_damaged (&self->error, "decisions");
  return US_NO_EVENT;
}

static const char *
describe_decision (const UsDecided *decision)
{
  switch (decision->letter)
    {
    case US_DECIDE_SPAWN:
      return _ ("spawned a process");
    case US_DECIDE_SEND:
      return _ ("sent a message");
    case US_DECIDE_RECEIVE:
      return _ ("received a message");
    case US_DECIDE_TIME_OUT:
      return _ ("timed out");
    case US_DECIDE_EXIT:
      return _ ("ended");
    case US_DECIDE_INPUT:
    case US_DECIDE_RECORDED_CALL:
      return _ ("read a clock or other input");
    case US_DECIDE_EDIT:
      return _ ("had a variable edited");
    default:
      return _ ("used a name, a link, a timer or a table");
    }
}

/* @fact: (transfer full): what the process does instead */
static UsEventId
differs (UsScheduleReader *self, char *fact)
{
  g_autofree char *who = us_process_label (self->world, self->process);

  g_set_error (&self->error, US_ERROR, US_ERROR_MISMATCH,
               /* Translators: "At event 7 desk ended, but now it prints at a.erl:6." */
               _ ("At event %u %s %s, but now it %s."), self->made.length + 1, who,
               describe_decision (&self->decision), fact);
  g_free (fact);
  return US_NO_EVENT;
}

static UsEventId
does_otherwise (UsScheduleReader *self, UsNext next)
{
  if (next == US_NEXT_ERROR)
    return US_NO_EVENT;
  return differs (self, us_follower_describe (&self->follower, self->process, next));
}

/* Returns: (transfer full) (nullable): a sentence on the latest event of a process of the user's.
 */
static char *
describe_last_event (UsScheduleReader *self)
{
  for (guint32 i = self->made.length; i-- > 0;)
    {
      const UsProcess *process =
          us_event_get_process (self->world, us_event_get (self->world, self->made.items[i]));
      g_autofree char *who = NULL;
      g_autofree char *place = NULL;

      if (process == NULL || us_process_is_system (process)
          || us_event_get_site (self->world, us_event_get (self->world, self->made.items[i]))
                 == NULL)
        continue;
      who = us_process_label (self->world, process);
      place = us_follower_locate_event (&self->follower, self->made.items[i]);
      return g_strdup_printf (_ ("Just before, %s was at %s."), who, place);
    }
  return NULL;
}

static UsEventId
is_gone (UsScheduleReader *self, const char *what)
{
  g_autofree char *first = g_strdup_printf (_ ("At event %u %s."), self->made.length + 1, what);
  g_autofree char *second = describe_last_event (self);
  g_autofree char *both = g_strjoin (" ", first, second, NULL);

  g_set_error_literal (&self->error, US_ERROR, US_ERROR_MISMATCH, both);
  return US_NO_EVENT;
}

static UsTerm
read_term (UsScheduleReader *self)
{
  return us_saved_term_read (us_saved_node_at (self->terms, self->n_terms++),
                             us_world_get_code (self->world));
}

/* The earlier event that the decision names, or US_NO_EVENT. */
static UsEventId
get_referred (UsScheduleReader *self)
{
  guint64 distance = self->decision.count != US_NO_COUNT ? self->decision.count : 1;

  if (distance == 0 || distance > self->made.length)
    return US_NO_EVENT;
  return self->made.items[self->made.length - distance];
}

/* Returns: (nullable): @choice with the decision's message number, unless the world would give
 * that one anyway. */
static const UsChoice *
choose_message_number (UsScheduleReader *self, UsChoice *choice)
{
  guint64 number = self->decision.number;

  if (number >= US_SYSTEM_BASE || us_world_find_message (self->world, number) != US_NO_EVENT)
    return NULL;
  *choice = (UsChoice){ TRUE, number };
  return choice;
}

static UsEventId
make_event (UsScheduleReader *self, UsTransition transition, const UsChoice *choice)
{
  return us_world_do (self->world, us_transition_vary (transition, self->decision.variant), choice,
                      &self->error);
}

/* Events of a process */

static UsNext
advance (UsScheduleReader *self)
{
  gboolean is_recorded = self->decision.letter == US_DECIDE_RECORDED_CALL;
  guint64 n_to_decline = is_recorded ? self->decision.count : US_NO_COUNT;
  guint64 n_plain_calls = US_NO_COUNT;
  guint n_outputs = 0;

  if (self->decision.letter == US_DECIDE_LOOKUP)
    n_plain_calls = self->decision.count != US_NO_COUNT ? self->decision.count : 0;

  for (;;)
    {
      UsNext next = us_follower_advance (&self->follower, self->process, G_MAXUINT64, &self->error);
      const UsStop *stop;
      UsForecast forecast;

      if (next != US_NEXT_ACTION)
        return next;
      stop = us_follower_get_stop (&self->follower, self->process);
      if (us_stop_can_decline (stop))
        {
          if ((us_stop_is_lookup (stop) ? n_plain_calls-- : n_to_decline--) == 0)
            return next;
          us_world_decline (self->world, self->process);
        }
      else if (self->decision.letter == US_DECIDE_OUTPUT
               || us_world_get_next_kind (self->world, self->process) != US_KIND_OUTPUT
               || !us_world_forecast (self->world, self->process, &forecast, NULL)
               || forecast.kind != US_KIND_OUTPUT || n_outputs++ == MAX_EXTRA_OUTPUTS)
        return next;
      else
        us_world_do (self->world, us_transition_act (self->process), NULL, NULL);
    }
}

static UsEventId
follow_receive (UsScheduleReader *self, UsNext next)
{
  UsEventId posting = get_referred (self);
  UsEventId id = US_NO_EVENT;
  g_autofree char *doing = NULL;

  if (next != US_NEXT_RECEIVE)
    return does_otherwise (self, next);
  if (self->decision.letter == US_DECIDE_TIME_OUT)
    id = us_follower_time_out (&self->follower, self->process);
  else if (posting != US_NO_EVENT)
    id = us_follower_receive (&self->follower, self->process, posting);
  if (id != US_NO_EVENT)
    return id;

  doing = us_follower_describe (&self->follower, self->process, next);
  return differs (self, g_strdup_printf (self->decision.letter == US_DECIDE_TIME_OUT
                                             ? _ ("%s with no time limit")
                                             : _ ("%s and cannot take that one"),
                                         doing));
}

static UsEventId
follow_spawn (UsScheduleReader *self)
{
  guint64 number =
      self->decision.number != US_NO_COUNT ? self->decision.number : self->next_process;
  UsChoice choice = { TRUE, number, .fails = self->decision.fails };
  g_auto (UsTerm) start = US_NONE;

  if (number > G_MAXINT32 || us_world_find_process (self->world, number) != NULL)
    return damaged (self);
  if (number < US_SYSTEM_BASE)
    self->next_process = MAX (self->next_process, number + 1);
  if (self->decision.letter == US_DECIDE_SPAWN)
    return us_world_do (self->world, us_transition_act (self->process), &choice, &self->error);

  start = read_term (self);
  if (!us_is_tuple_of (start, 3) || !us_is_atom (us_tuple_get (start, 0))
      || !us_is_atom (us_tuple_get (start, 1)) || us_list_length (us_tuple_get (start, 2)) < 0
      || us_process_has_exited (self->process))
    return damaged (self);
  return us_world_adopt (self->world, self->process, number, us_term_steal (&start));
}

static gboolean
is_exception (UsTerm term)
{
  return us_is_record (term, US_ATOM ("error"), 2) || us_is_record (term, US_ATOM ("exit"), 2)
         || us_is_record (term, US_ATOM ("throw"), 2);
}

static UsEventId
follow_result (UsScheduleReader *self, const UsBif *bif)
{
  const UsDecided *decision = &self->decision;
  g_auto (UsTerm) result = read_term (self);
  g_auto (UsTerm) printed = decision->prints ? read_term (self) : US_NONE;
  UsChoice choice = { .result = result, .raises = decision->fails, .printed = printed };
  UsEventId id;

  if (result == US_NONE || (decision->prints && !us_is_output (printed))
      || (bif->intercepted && decision->fails && !is_exception (result)))
    return damaged (self);

  /* The environment is the one input that the program itself can also write. */
  choice.substitutes = decision->letter == US_DECIDE_SUBSTITUTE
                       || (decision->letter == US_DECIDE_INPUT && g_str_equal (bif->module, "os"));
  id = make_event (self, us_transition_act (self->process), &choice);
  if (id != US_NO_EVENT && decision->letter != US_DECIDE_INPUT)
    us_world_annotate (self->world, id,
                       bif->intercepted     ? US_SMALL (decision->count)
                       : choice.substitutes ? US_SUBSTITUTED
                                            : US_SKIPPED);
  return id;
}

/* Whether the decision is one for a call of this kind. No input is ever read again. */
static gboolean
suits (const UsDecided *decision, const UsBif *bif, UsEventKind kind)
{
  switch (decision->letter)
    {
    case US_DECIDE_SPAWN:
      return kind == US_KIND_SPAWN;
    case US_DECIDE_SEND:
      return kind == US_KIND_SEND;
    case US_DECIDE_INPUT:
      return kind == US_KIND_INPUT;
    case US_DECIDE_RECORDED_CALL:
      return bif->intercepted;
    case US_DECIDE_LOOKUP:
      return kind == US_KIND_LOOKUP;
    case US_DECIDE_SKIP:
      return kind != US_KIND_WAKE;
    case US_DECIDE_SUBSTITUTE:
      return kind != US_KIND_INPUT && kind != US_KIND_SPAWN && kind != US_KIND_SEND
             && kind != US_KIND_WAKE && kind != US_KIND_OUTPUT;
    default:
      return TRUE;
    }
}

/* An input that failed is one whose arguments were bad. No file is looked at to see if they still
 * are. */
static gboolean
fails_again (UsScheduleReader *self, const UsBif *bif)
{
  UsForecast forecast;

  return !g_str_equal (bif->module, "unsend")
         && us_world_forecast (self->world, self->process, &forecast, NULL)
         && forecast.kind == US_KIND_FAILED;
}

/* A plain action may be a call of any kind that failed, or anything that has no letter. */
static UsEventId
follow_plain_action (UsScheduleReader *self, const UsBif *bif, UsEventKind kind)
{
  UsChoice choice = { .fails = self->decision.fails };
  UsForecast forecast;

  if (kind == US_KIND_INPUT && !fails_again (self, bif))
    choice = (UsChoice){ .result = US_ATOM ("badarg"), .raises = TRUE };
  else if ((kind == US_KIND_SPAWN || kind == US_KIND_SEND)
           && us_world_forecast (self->world, self->process, &forecast, NULL)
           && forecast.kind == kind)
    return does_otherwise (self, US_NEXT_ACTION);
  return make_event (self, us_transition_act (self->process), &choice);
}

static UsEventId
follow_action (UsScheduleReader *self, UsNext next)
{
  const UsBif *bif;
  UsEventKind kind;
  UsChoice choice;

  if (next != US_NEXT_ACTION)
    return does_otherwise (self, next);
  bif = us_follower_get_stop (&self->follower, self->process)->bif;
  kind = us_world_get_next_kind (self->world, self->process);
  if (!suits (&self->decision, bif, kind))
    return does_otherwise (self, next);

  switch (self->decision.letter)
    {
    case US_DECIDE_SPAWN:
      return follow_spawn (self);
    case US_DECIDE_SEND:
      return make_event (self, us_transition_act (self->process),
                         choose_message_number (self, &choice));
    case US_DECIDE_ACTION:
    case US_DECIDE_LOOKUP:
      return follow_plain_action (self, bif, kind);
    default:
      return follow_result (self, bif);
    }
}

/* Output that the program no longer makes is passed over. */
static UsEventId
follow_output (UsScheduleReader *self, UsNext next)
{
  if (next != US_NEXT_ACTION
      || us_world_get_next_kind (self->world, self->process) != US_KIND_OUTPUT)
    return US_NO_EVENT;
  return us_world_do (self->world, us_transition_act (self->process), NULL, &self->error);
}

static UsEventId
follow_edit (UsScheduleReader *self)
{
  g_auto (UsTerm) edit = read_term (self);
  g_auto (UsTerm) value = US_NONE;
  g_auto (UsTerm) inputs = us_is_tuple_of (edit, 5) ? us_term_ref (us_tuple_get (edit, 4)) : US_NIL;
  const UsTerm *parts =
      us_is_tuple_of (edit, 4) || us_is_tuple_of (edit, 5) ? us_tuple_items (edit) : NULL;
  gboolean is_text = parts != NULL && parts[2] == US_ATOM ("expression");
  UsEventId id;

  if (parts == NULL || !us_is_small_in (parts[0], 0, G_MAXINT) || !us_is_atom (parts[1]))
    return damaged (self);
  value = is_text ? us_saved_edit_evaluate (self->world, self->process, us_small_value (parts[0]),
                                            parts[3], &inputs)
                  : us_term_ref (parts[3]);
  if (value == US_NONE)
    return differs (
        self, g_strdup_printf (_ ("cannot work out the new value of %s"), us_atom_name (parts[1])));
  id = us_world_edit (self->world, self->process, us_small_value (parts[0]), parts[1], value);
  if (id == US_NO_EVENT)
    return differs (self,
                    g_strdup_printf (_ ("has no variable %s there"), us_atom_name (parts[1])));
  if (is_text)
    us_world_annotate (self->world, id, US_TUPLE (us_term_ref (parts[3]), us_term_steal (&inputs)));
  return id;
}

/* Events from outside any process */

static UsEventId
follow_delivery (UsScheduleReader *self)
{
  UsEventId sent = get_referred (self);
  guint32 first =
      sent != US_NO_EVENT ? us_world_find_sent_signal (self->world, sent) : US_NO_SIGNAL;
  guint64 index = first + MIN (self->decision.signal, G_MAXUINT32);
  const UsSignal *signal = NULL;
  UsChoice choice;

  if (first != US_NO_SIGNAL && index < us_world_get_n_signals (self->world))
    signal = us_world_get_signal (self->world, index);
  if (signal == NULL || signal->sent != sent || signal->delivered != US_NO_EVENT)
    return is_gone (self, _ ("a signal arrived that is no longer sent"));
  return make_event (self, us_transition_deliver (index), choose_message_number (self, &choice));
}

static UsEventId
follow_firing (UsScheduleReader *self)
{
  UsEventId start = get_referred (self);
  g_auto (UsTerm) ref = start != US_NO_EVENT
                            ? us_term_ref (us_history_event (self->history, start)->value)
                            : read_term (self);
  UsChoice choice;

  if (!us_is_reference (ref)
      || us_table_peek (us_world_get_table (self->world, US_ATOM ("timers")), ref) == US_NONE)
    return is_gone (self, _ ("a timer fired that is no longer running"));
  return us_world_do (self->world, us_transition_fire (self->world, ref),
                      choose_message_number (self, &choice), NULL);
}

static UsEventId
follow_fault (UsScheduleReader *self)
{
  g_auto (UsTerm) term = read_term (self);
  guint64 number = self->decision.number;
  UsTerm fault;

  if (term == US_NONE || number < US_SYSTEM_BASE || number > G_MAXINT32
      || us_world_find_process (self->world, number) != NULL)
    return damaged (self);
  fault = us_world_find_fault (self->world, term);
  if (fault == US_NONE)
    return is_gone (self, _ ("a fault struck what is no longer there"));
  return us_world_do (self->world, us_transition_inject (fault), &(UsChoice){ TRUE, number }, NULL);
}

static UsEventId
follow_intrusion (UsScheduleReader *self)
{
  g_auto (UsTerm) term = read_term (self);
  UsChoice choice;

  if (term == US_NONE)
    return damaged (self);
  if (self->decision.letter == US_DECIDE_POST)
    return us_world_post (self->world, self->process, term, choose_message_number (self, &choice));
  if (us_process_has_exited (self->process))
    return does_otherwise (self, US_NEXT_NOTHING);
  return us_world_kill (self->world, self->process, term);
}

static gboolean
select_process (UsScheduleReader *self)
{
  if (self->process == NULL || self->process->number != self->process_number)
    self->process = self->process_number <= G_MAXINT32
                        ? us_world_find_process (self->world, self->process_number)
                        : NULL;
  if (self->process == NULL)
    is_gone (self, _ ("a process acted that is no longer spawned"));
  return self->process != NULL;
}

static gboolean
take_position (UsScheduleReader *self)
{
  JsonObject *position = us_saved_object_at (self->positions, self->n_positions++);
  UsProcess *process = us_position_get_process (position, self->world);

  return process == NULL || us_position_reach (position, &self->follower, process, &self->error);
}

/* Most decisions of a long run are these. Returns: US_NO_EVENT if it takes the general way. */
static UsEventId
follow_plain_message (UsScheduleReader *self)
{
  const UsDecided *decision = &self->decision;
  UsEventId posting = decision->letter == US_DECIDE_RECEIVE ? get_referred (self) : US_NO_EVENT;

  if ((posting == US_NO_EVENT && decision->letter != US_DECIDE_SEND)
      || decision->number != US_NO_COUNT || decision->variant > 0 || !select_process (self))
    return US_NO_EVENT;
  return us_follower_pass_message (&self->follower, self->process, posting);
}

UsEventId
us_schedule_step (UsScheduleReader *self)
{
  UsDecisionLetter letter = self->decision.letter;
  UsEventId id;
  UsNext next;

  if (self->decision.positioned && !take_position (self))
    return US_NO_EVENT;
  if ((id = follow_plain_message (self)) != US_NO_EVENT || self->error != NULL)
    return id;
  if (letter == US_DECIDE_DELIVER)
    return follow_delivery (self);
  if (letter == US_DECIDE_FIRE)
    return follow_firing (self);
  if (letter == US_DECIDE_FAULT)
    return follow_fault (self);
  if (letter == '\0' || strchr ("pjsrtxoaiuncmkleg", (int)letter) == NULL)
    return damaged (self);

  /* Being inspected is made together with the next event. */
  if (!select_process (self) || letter == US_DECIDE_BE_INSPECTED)
    return US_NO_EVENT;
  if (letter == US_DECIDE_POST || letter == US_DECIDE_KILL)
    return follow_intrusion (self);
  if (letter == US_DECIDE_ADOPT)
    return self->recorded ? follow_spawn (self)
                          : is_gone (self, _ ("a recorded call started an application"));
  if (letter == US_DECIDE_EDIT)
    return follow_edit (self);

  next = advance (self);
  if (letter == US_DECIDE_RECEIVE || letter == US_DECIDE_TIME_OUT)
    return follow_receive (self, next);
  if (letter == US_DECIDE_OUTPUT)
    return follow_output (self, next);
  if (letter != US_DECIDE_EXIT)
    return follow_action (self, next);
  return next == US_NEXT_EXIT ? make_event (self, us_transition_act (self->process), NULL)
                              : does_otherwise (self, next);
}
