/* How data goes from one process to another: by message, by spawn, and through shared state. */
#include "us-compare.h"
#include "us-events.h"
#include "us-origin-private.h"
#include "us-traffic.h"

/* In an event's detail, the arguments of its BIF come after the module and the name. */
#define FIRST_ARGUMENT 2

/* spawn/1 wraps its fun in a list, and nothing wraps a term deeper than this. */
#define MAX_WRAPPERS 2

static UsEventId
find_event (UsWorld *world, const UsProcess *process, guint64 step)
{
  const UsIds *events = &process->track.events;

  for (guint32 i = us_world_count_events_before (world, process, step); i < events->length; i++)
    {
      const UsEvent *event = us_event_get (world, events->items[i]);

      if (event->step > step)
        break;
      if (event->step == step && !(event->flags & US_EVENT_STEPLESS))
        return events->items[i];
    }
  return US_NO_EVENT;
}

UsEventId
us_origin_tracer_find_event (UsOriginTracer *self)
{
  UsOp op = self->traced->instruction->op;

  return op >= US_OP_EFFECT ? find_event (self->world, self->process, self->traced->step)
                            : US_NO_EVENT;
}

/* Returns: @likely if that operand equals @term, else the last that does, else -1. */
static int
find_operand (const UsTraceEntry *traced, UsTerm term, int likely)
{
  int count = traced->operands != US_NONE ? (int)us_tuple_size (traced->operands) : 0;

  if (likely >= 0 && likely < count && us_equal (us_tuple_get (traced->operands, likely), term))
    return likely;
  while (count-- > 0 && !us_equal (us_tuple_get (traced->operands, count), term))
    continue;
  return count;
}

/* The path starts from @term, which the call of the event @id was given. */
static void
enter_call (UsOriginTracer *self, UsEventId id, UsTerm term, int likely)
{
  const UsEvent *event = us_event_get (self->world, id);
  int operand;

  us_origin_tracer_seek (self, us_event_get_process (self->world, event), event->step);
  for (guint i = 0; (operand = find_operand (self->traced, term, likely)) < 0; i++)
    {
      if (i == MAX_WRAPPERS || self->path->len == 0
          || (term = us_selector_apply (us_term_path_peek (self->path), term)) == US_NONE)
        {
          us_origin_tracer_note_event (self, US_HOP_LOST, id);
          return;
        }
      us_term_path_pop (self->path);
    }
  us_origin_tracer_note_event (self, US_HOP_EVENT, id);
  us_origin_tracer_follow (self, operand);
}

void
us_origin_tracer_pass_start (UsOriginTracer *self)
{
  const UsProcess *process = self->process;
  gboolean was_woken = self->traced->step > process->track.first_step;
  UsEventId id =
      was_woken ? find_event (self->world, process, self->traced->step - 1) : process->track.spawn;
  g_auto (UsTerm) given = us_term_ref (us_tuple_get (self->traced->operands, self->slot));

  if (id != US_NO_EVENT)
    enter_call (self, id, given, -1);
  else
    us_origin_tracer_note (self, process == us_world_get_entry (self->world) ? US_HOP_ENTRY
                                                                             : US_HOP_LOST);
}

static void
note_writer (UsEventId other, UsCause cause, const UsCell *cell, gpointer writers)
{
  if (cause == US_CAUSE_CELL)
    us_ids_append (writers, other);
}

static gboolean
stores_terms (const UsEvent *event)
{
  return (event->kind == US_KIND_WRITE || event->kind == US_KIND_TIMER)
         && (event->flags & US_EVENT_DETAILED) && event->track != US_NO_TRACK;
}

/* A count is no copy of the increment that happens to equal it. */
static gboolean
stores_as_given (const UsEvent *event)
{
  static const char *const names[] = { "insert",         "insert_new",  "put",
                                       "update_element", "start_timer", NULL };

  return g_strv_contains (names, us_atom_name (us_tuple_get (event->detail, 1)));
}

static gboolean
try_writer (UsOriginTracer *self, UsEventId reader, UsEventId writer, gboolean by_value)
{
  const UsEvent *write = us_event_get (self->world, writer);
  g_auto (UsTerm) arguments = US_NONE;
  UsFound found;
  int position;

  if (!stores_terms (write) || (by_value && !stores_as_given (write)))
    return FALSE;
  arguments = us_tuple_alloc (us_tuple_size (write->detail) - FIRST_ARGUMENT);
  for (gsize i = 0; i < us_tuple_size (arguments); i++)
    us_tuple_items (arguments)[i] = us_term_ref (us_tuple_get (write->detail, FIRST_ARGUMENT + i));
  found = us_term_path_transplant (self->path, us_event_get (self->world, reader)->value, arguments,
                                   by_value);
  if (found == US_FOUND_NOWHERE || (by_value && found == US_FOUND_OFTEN))
    return FALSE;

  us_origin_tracer_note_event (self, US_HOP_EVENT, reader);
  self->is_certain &= found == US_FOUND_ONCE && !by_value;
  position = (int)us_small_value (us_term_path_peek (self->path)->which);
  us_term_path_pop (self->path);
  enter_call (self, writer, us_tuple_get (arguments, position), position);
  return TRUE;
}

/* The event @id may have read the term from a table, or from a timer. */
static void
pass_read (UsOriginTracer *self, UsEventId id)
{
  UsEventKind kind = us_event_get (self->world, id)->kind;
  gboolean may_guess = !us_is_counted (self->value) && kind != US_KIND_WRITE;
  g_auto (UsIds) writers = { 0 };

  if (kind == US_KIND_READ || kind == US_KIND_WRITE || kind == US_KIND_FIRE)
    us_history_foreach_cause (us_world_get_history (self->world), id, note_writer, &writers);
  us_ids_sort (&writers);
  for (int by_value = FALSE; by_value <= may_guess; by_value++)
    for (guint32 i = writers.length; i-- > 0;)
      if ((i == 0 || writers.items[i - 1] != writers.items[i])
          && try_writer (self, id, writers.items[i], by_value))
        return;
  us_origin_tracer_note_event (self, US_HOP_RESULT, id);
}

/* A stream keeps no terms, so the chain ends at the send. */
static gboolean
pass_socket (UsOriginTracer *self, UsEventId id)
{
  UsEventId sender = us_traffic_find_sender (self->world, id);

  if (sender == US_NO_EVENT || us_is_port (self->value))
    return FALSE;
  if (us_event_get (self->world, id)->kind == US_KIND_RECV)
    us_origin_tracer_note_event (self, US_HOP_EVENT, id);
  us_origin_tracer_note_event (self, US_HOP_RESULT, sender);
  return TRUE;
}

void
us_origin_tracer_pass_message (UsOriginTracer *self, UsEventId posting)
{
  UsEventId id = us_world_get_sending (self->world, posting);
  const UsEvent *event = us_event_get (self->world, id);
  guint32 signal = us_world_find_delivered_signal (self->world, id);

  if (event->kind == US_KIND_SEND)
    enter_call (self, id, event->value, 1);
  else if (signal == US_NO_SIGNAL)
    pass_read (self, id);
  else if (!pass_socket (self, id))
    us_origin_tracer_note_event (self, US_HOP_RESULT,
                                 us_world_get_signal (self->world, signal)->sent);
}

void
us_origin_tracer_pass_event (UsOriginTracer *self, UsEventId id)
{
  const UsEvent *event = us_event_get (self->world, id);

  if (event->flags & US_EVENT_TAKES)
    {
      us_origin_tracer_note_event (self, US_HOP_EVENT, id);
      us_origin_tracer_pass_message (self, event->peer);
    }
  else if (event->kind == US_KIND_SEND && us_equal (self->traced->result, event->value))
    enter_call (self, id, event->value, 1);
  else if (!pass_socket (self, id))
    pass_read (self, id);
}
