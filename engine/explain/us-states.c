#include "us-states.h"

#include "us-compare.h"
#include "us-events.h"
#include "us-frames.h"
#include "us-list.h"
#include "us-map.h"
#include "us-rebuild.h"
#include "us-start-name.h"

#define RECEIVES_TO_A_REPORT 256

static gboolean
is_behaviour (const UsModule *module)
{
  return module->name == US_ATOM ("gen_server") || module->name == US_ATOM ("gen_statem")
         || module->name == US_ATOM ("gen_fsm");
}

/* A gen_statem keeps {State, Data} in a field of its own record. */
static gboolean
read_statem (UsState *self, UsTerm record)
{
  UsTerm fields = us_map_get (self->frame.site->function->module->records, US_ATOM ("state"));

  if (fields == US_NONE || !us_is_record (record, US_ATOM ("state"), us_list_length (fields) + 1))
    return FALSE;
  for (self->element = 1; us_is_cons (fields); fields = us_tail (fields), self->element++)
    if (us_head (fields) == US_ATOM ("state_data"))
      {
        self->value = us_term_ref (us_tuple_get (record, self->element));
        self->names = US_LIST (US_ATOM ("state"), US_ATOM ("data"));
        return TRUE;
      }
  return FALSE;
}

static gboolean
read_server (UsState *self, const UsMachine *machine)
{
  do
    {
      const UsModule *module = self->frame.site->function->module;
      gboolean is_statem = module->name == US_ATOM ("gen_statem");
      UsTerm name = is_statem                             ? US_ATOM ("S")
                    : module->name == US_ATOM ("gen_fsm") ? US_ATOM ("StateData")
                                                          : US_ATOM ("State");
      UsTerm value = is_behaviour (module) ? us_frame_lookup (&self->frame, name) : US_NONE;

      if (value != US_NONE && !is_statem)
        self->value = us_term_ref (value);
      if (value != US_NONE && (!is_statem || read_statem (self, value)))
        {
          self->slot = us_site_find_variable (self->frame.site, name)->slot;
          return TRUE;
        }
      self->level++;
    }
  while (us_machine_get_caller (machine, &self->frame));
  return FALSE;
}

static UsTerm
name_argument (const UsSite *site, guint slot)
{
  UsTerm name = us_small (slot + 1);

  for (const UsVariable *each = site->variables; each != NULL; each = each->previous)
    if (each->slot == slot && each->shown != US_NONE)
      name = each->shown;
  return name;
}

static gboolean
read_loop (UsState *self)
{
  const UsSite *site = self->frame.site;
  guint arity = site->function->arity;

  if (site->kind != US_SITE_RECEIVE || us_site_is_library (site))
    return FALSE;
  self->is_spread = arity != 1;
  self->value = us_tuple_alloc (arity);
  self->names = US_NIL;
  for (guint i = arity; i-- > 0;)
    {
      UsTerm argument = self->frame.slots[i];

      us_tuple_items (self->value)[i] =
          argument != US_NONE ? us_term_ref (argument) : US_ATOM ("_");
      self->names = us_cons (name_argument (site, i), self->names);
    }
  if (arity == 1)
    {
      us_term_replace (&self->value, us_term_ref (us_tuple_get (self->value, 0)));
      us_term_clear (&self->names);
    }
  return TRUE;
}

gboolean
us_state_read (UsState *self, const UsProcess *process, const UsMachine *machine)
{
  *self = (UsState){ .frame = us_machine_get_top_frame (machine), .element = -1 };
  if (process->failed)
    return FALSE;
  if (us_is_record (process->start, US_ATOM ("proc_lib"), 3) && read_server (self, machine))
    return TRUE;
  *self = (UsState){ .frame = us_machine_get_top_frame (machine), .element = -1 };
  return us_process_get_behaviour (process).module == US_NONE && read_loop (self);
}

void
us_state_clear (UsState *self)
{
  us_term_clear (&self->value);
  us_term_clear (&self->names);
}

guint64
us_process_get_state_step (UsWorld *world, const UsProcess *process, guint32 position)
{
  const UsIds *events = &process->track.events;

  return position < events->length ? us_event_get (world, events->items[position])->step
                                   : process->track.last_step;
}

/* The receives of a loop are its outermost; a deeper one waits for some answer. */
typedef struct
{
  UsIds *positions;
  guint depth; /* 0 before the first */
  UsTerm value;
  const UsFunction *function; /* of a plain loop */
  guint32 cause;
} History;

static void
note_state (History *self, const UsState *state, const UsMachine *machine, guint32 position)
{
  const UsFunction *function = state->frame.site->function;
  gboolean is_loop = !is_behaviour (function->module);
  guint depth = is_loop ? us_machine_get_depth (machine) + 1 : 1;

  if (self->depth != 0 && depth > self->depth)
    return;
  if (depth < self->depth)
    self->positions->length = 0;
  if (depth != self->depth || (is_loop && function != self->function)
      || !us_equal (self->value, state->value))
    {
      us_ids_append (self->positions, position);
      us_ids_append (self->positions, depth == self->depth ? self->cause : US_NO_EVENT);
    }
  us_term_replace (&self->value, us_term_ref (state->value));
  *self = (History){ self->positions, depth, self->value, function, position };
}

static gboolean
may_hold_state (UsWorld *world, const UsEvent *event)
{
  const UsModule *module = us_event_get_site (world, event)->function->module;

  return (event->kind == US_KIND_RECEIVE || event->kind == US_KIND_TIMEOUT)
         && (!module->library || is_behaviour (module));
}

gboolean
us_process_list_states (UsWorld *world, UsProcess *process, const UsProgress *progress,
                        UsIds *positions)
{
  const UsIds *events = &process->track.events;
  History history = { positions };
  g_auto (UsCursor) cursor = { 0 };
  gboolean goes_on = TRUE;

  if (process->failed)
    return TRUE;
  us_cursor_init (&cursor, world, process, 0);
  for (guint32 i = 0; goes_on && i <= events->length; i++)
    {
      g_auto (UsState) state = { 0 };

      if (i < events->length && !may_hold_state (world, us_event_get (world, events->items[i])))
        continue;
      us_cursor_advance (&cursor, us_process_get_state_step (world, process, i));
      if (us_state_read (&state, process, cursor.machine))
        note_state (&history, &state, cursor.machine, i);
      goes_on = i % RECEIVES_TO_A_REPORT != 0 || progress->func (progress->data);
    }
  us_term_unref (history.value);
  return goes_on;
}
