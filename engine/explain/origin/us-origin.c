/* The walk through the frames of one process. */
#include "us-compare.h"
#include "us-events.h"
#include "us-frames.h"
#include "us-list.h"
#include "us-number.h"
#include "us-origin-private.h"

#define MAX_HOPS 300
#define SHOTS_TO_A_BEAT 4096
#define MAX_NESTED_APPLIES 8

static void
hop_clear (gpointer data)
{
  UsHop *hop = data;

  us_term_unref (hop->operands);
  us_term_unref (hop->result);
}

/* A sum that adds something else each time is told each time: one of them may be the wrong one. */
static gboolean
repeats (const UsHop *later, const UsHop *hop)
{
  guint other = !hop->followed;

  return later->kind == hop->kind && later->site == hop->site
         && (hop->operands == US_NONE || other == us_tuple_size (hop->operands)
             || us_equal (us_tuple_get (later->operands, other),
                          us_tuple_get (hop->operands, other)));
}

static void
add_hop (UsOriginTracer *self, UsHop hop)
{
  hop.n_times = 1;
  hop.is_certain = self->is_certain;
  self->is_over = hop.kind > US_HOP_EVENT;
  for (guint i = self->hops->len; hop.kind < US_HOP_EVENT && i-- > 0;)
    {
      UsHop *later = &g_array_index (self->hops, UsHop, i);

      if (later->kind == US_HOP_EVENT)
        break;
      if (repeats (later, &hop))
        {
          hop_clear (&hop);
          later->n_times++;
          return;
        }
    }
  g_array_append_val (self->hops, hop);
}

void
us_origin_tracer_note (UsOriginTracer *self, UsHopKind kind)
{
  add_hop (self, (UsHop){ kind, self->process, self->step, self->site, US_NO_EVENT });
}

void
us_origin_tracer_note_event (UsOriginTracer *self, UsHopKind kind, UsEventId id)
{
  const UsEvent *event = us_event_get (self->world, id);

  add_hop (self, (UsHop){ kind, us_event_get_process (self->world, event), event->step,
                          us_event_get_site (self->world, event), id });
}

/* The world counts the steps that it completes. */
static gboolean
takes_step (const UsInstruction *instruction)
{
  return us_instruction_is_step (instruction) || instruction->op == US_OP_EFFECT
         || instruction->op == US_OP_RECEIVE;
}

/* The present instruction is of the frame that the walk is in. */
static void
look_at_traced (UsOriginTracer *self)
{
  self->depth = self->traced->depth;
  if (!takes_step (self->traced->instruction))
    return;
  self->site = self->traced->instruction->site;
  self->step = self->traced->step;
}

void
us_origin_tracer_seek (UsOriginTracer *self, UsProcess *process, guint64 step)
{
  self->process = process;
  self->traced = us_instruction_trace_seek (self->trace, process, step);
  if (self->traced != NULL)
    look_at_traced (self);
  else
    us_origin_tracer_note (self, US_HOP_LOST);
}

/* Wherever the walk meets a whole term, it checks that it is still on the right track. */
static gboolean
holds_value (const UsOriginTracer *self, UsTerm whole)
{
  UsTerm part = us_term_path_follow (self->path, whole);

  return part != US_NONE && us_equal (part, self->value);
}

/* A clause whose value is a constant has a step of its own to show for it, just before. */
static void
note_constant (UsOriginTracer *self)
{
  const UsTraceEntry *before =
      self->traced->instruction->op == US_OP_LEAVE ? us_instruction_trace_back (self->trace) : NULL;

  if (before != NULL && before->instruction->op == US_OP_PAUSE)
    {
      self->traced = before;
      look_at_traced (self);
    }
  us_origin_tracer_note (self, US_HOP_CONSTANT);
}

void
us_origin_tracer_follow (UsOriginTracer *self, guint operand)
{
  UsOperand source = self->traced->instruction->operands[operand];

  look_at_traced (self);
  if (us_operand_is_slot (source))
    self->slot = us_operand_slot (source);
  else if (holds_value (self, source))
    note_constant (self);
  else
    us_origin_tracer_note (self, US_HOP_LOST);
}

/* Arithmetic */

/* An accumulator is mostly the larger, and keeps its side for the whole loop. */
static guint
choose_operand (const UsOriginTracer *self, const char *operation)
{
  const UsInstruction *instruction = self->traced->instruction;
  const UsTerm *values = us_tuple_items (self->traced->operands);

  if (instruction->n_operands == 1 || !us_operand_is_slot (instruction->operands[1]))
    return 0;
  if (!us_operand_is_slot (instruction->operands[0]))
    return 1;
  for (guint i = 0; i < self->hops->len; i++)
    if (g_array_index (self->hops, UsHop, i).kind == US_HOP_OPERAND
        && g_array_index (self->hops, UsHop, i).site == instruction->site)
      return g_array_index (self->hops, UsHop, i).followed;
  return (g_str_equal (operation, "+") || g_str_equal (operation, "*"))
         && us_number_compare (values[1], values[0]) > 0;
}

static void
follow_value (UsOriginTracer *self, guint operand)
{
  us_term_replace (&self->value, us_term_ref (us_tuple_get (self->traced->operands, operand)));
  us_origin_tracer_follow (self, operand);
}

void
us_origin_tracer_pass_arithmetic (UsOriginTracer *self, const char *operation)
{
  const UsTraceEntry *traced = self->traced;
  const UsInstruction *instruction = traced->instruction;
  guint followed = choose_operand (self, operation);

  if (!us_operand_is_slot (instruction->operands[followed]))
    {
      us_origin_tracer_note (self, US_HOP_COMPUTED);
      return;
    }
  add_hop (self, (UsHop){ US_HOP_OPERAND, self->process, self->step, self->site, US_NO_EVENT,
                          .operands = us_term_ref (traced->operands), us_term_ref (traced->result),
                          operation, followed,
                          instruction->n_operands == 2
                              && us_operand_is_slot (instruction->operands[!followed]) });
  follow_value (self, followed);
}

/* Calls */

static gboolean
is_apply (UsTerm module, UsTerm name)
{
  return module == US_ATOM ("erlang") && name == US_ATOM ("apply");
}

static gboolean
is_apply_fun (UsTerm fun)
{
  return us_is_fun (fun) && us_fun (fun)->code == NULL
         && is_apply (us_fun (fun)->module, us_fun (fun)->name);
}

/* erlang:apply is no frame of its own, and may be applied in turn.
 * @arities: (out): how many arguments each call had, from the outermost to the function's own
 * Returns: how many applies there were. */
static guint
count_applies (const UsTraceEntry *call, guint *arities)
{
  UsOp op = call->instruction->op;
  const UsTerm *values = us_tuple_items (call->operands);
  guint arity =
      call->instruction->n_operands - (op == US_OP_CALL_DYNAMIC ? 2 : op == US_OP_CALL_FUN);
  gboolean applies = (op == US_OP_CALL_REMOTE && call->instruction->detail.entry->applies)
                     || (op == US_OP_CALL_DYNAMIC && is_apply (values[arity], values[arity + 1]))
                     || (op == US_OP_CALL_FUN && is_apply_fun (values[arity]));
  UsTerm args[3] = { 0 };
  guint count = 0;

  for (guint i = 0; applies && i < arity; i++)
    args[i] = values[i];
  for (; applies && count < MAX_NESTED_APPLIES; count++)
    {
      UsTerm list = args[arity - 1];

      arities[count] = arity;
      applies = arity == 2 ? is_apply_fun (args[0]) : is_apply (args[0], args[1]);
      arity = us_list_length (list);
      for (guint i = 0; applies && i < arity; i++, list = us_tail (list))
        args[i] = us_head (list);
    }
  arities[count] = arity;
  return count;
}

/* The present instruction is the call that made the frame. The slot after the arguments holds the
 * fun.
 */
static void
leave_frame (UsOriginTracer *self)
{
  guint arities[MAX_NESTED_APPLIES + 1] = { self->traced->instruction->n_operands };
  guint position = self->slot;
  guint level = self->traced->operands != US_NONE ? count_applies (self->traced, arities) : 0;
  gboolean is_argument = position < arities[level];
  gboolean is_start = self->traced->instruction
                      == us_code_get_starter (us_world_get_code (self->world))->instructions;

  for (; level > 0; level--)
    {
      if (position < arities[level])
        us_term_path_push_nth (self->path, position);
      position = position < arities[level] ? arities[level - 1] - 1 : 0;
    }
  look_at_traced (self);
  if (is_argument && !is_start)
    us_origin_tracer_note (self, US_HOP_PASSED);
  us_origin_tracer_follow (self, position);
  if (is_start)
    us_origin_tracer_pass_start (self);
}

/* The present instruction is the callee's return. */
static void
enter_callee (UsOriginTracer *self)
{
  look_at_traced (self);
  us_origin_tracer_note (self, US_HOP_RETURNED);
  us_origin_tracer_follow (self, 0);
}

/* The walk */

static guint
count_results (const UsTraceEntry *traced)
{
  const UsInstruction *instruction = traced->instruction;
  UsOp op = instruction->op;

  if (op == US_OP_LEAVE)
    return instruction->n_operands;
  if (traced->flow != US_FLOW_NEXT)
    return 0;
  if (op == US_OP_SPLIT_TUPLE)
    return instruction->n_operands - 2;
  if (op == US_OP_SPLIT_NATIVE)
    return instruction->n_operands - 1;
  if (op == US_OP_SPLIT_CONS)
    return 2;
  if (op == US_OP_OPEN_FUN)
    return G_MAXUINT16;
  return (op >= US_OP_LEND && op <= US_OP_REPLACE) || op == US_OP_FIND_KEY || op == US_OP_READ_BITS
         || (op >= US_OP_CONS && op <= US_OP_CAUGHT) || (op >= US_OP_BIF && op <= US_OP_CALL_FUN)
         || op == US_OP_RECEIVE;
}

static void
pass_own_traced (UsOriginTracer *self)
{
  const UsTraceEntry *traced = self->traced;
  UsEventId event;

  look_at_traced (self);
  if (self->slot < traced->instruction->result
      || self->slot - traced->instruction->result >= count_results (traced))
    return;
  if (traced->result != US_NONE && !holds_value (self, traced->result))
    us_origin_tracer_note (self, US_HOP_LOST);
  else if ((event = us_origin_tracer_find_event (self)) != US_NO_EVENT)
    us_origin_tracer_pass_event (self, event);
  else
    us_origin_tracer_pass_instruction (self);
}

/* A return does not say which slot it fills. So the walk passes over the callee to its call, and
 * may have to come back. It does that once for each call in the code, or a recursion would cost the
 * square of its depth. */
typedef struct
{
  UsTraceEntry latest_return; /* the last instruction of the callee that is being passed over */
  const UsInstruction *after; /* the instruction that ran after the present one */
  GHashTable *by_next;        /* the calls that it came back from, by their next instruction */
} Calls;

static gboolean
is_known_return (const UsOriginTracer *self, const Calls *calls)
{
  const UsInstruction *call = self->traced->instruction->op == US_OP_RETURN
                                  ? g_hash_table_lookup (calls->by_next, calls->after)
                                  : NULL;

  return call != NULL && call->result == self->slot && self->traced->depth == self->depth + 1;
}

static void
pass_traced (UsOriginTracer *self, Calls *calls)
{
  const UsTraceEntry *traced = self->traced;
  UsTraceEntry its_return = calls->latest_return;

  calls->latest_return = (UsTraceEntry){ 0 };
  if (traced->flow == US_FLOW_CATCH && traced->catch_depth == self->depth
      && self->slot - traced->catch_slot < 3)
    us_origin_tracer_pass_exception (self);
  else if (its_return.instruction == NULL && is_known_return (self, calls))
    enter_callee (self);
  else if (traced->depth > self->depth)
    calls->latest_return = its_return.instruction != NULL ? its_return : *traced;
  else if (traced->depth < self->depth || traced->flow == US_FLOW_TAIL_CALL)
    leave_frame (self);
  else if (traced->flow == US_FLOW_CALL && traced->instruction->result == self->slot
           && its_return.instruction != NULL && its_return.instruction->op == US_OP_RETURN)
    {
      g_hash_table_insert (calls->by_next, (gpointer)us_instruction_next (traced->instruction),
                           (gpointer)traced->instruction);
      self->traced =
          us_instruction_trace_return_to (self->trace, its_return.step, its_return.instruction);
      enter_callee (self);
    }
  else
    pass_own_traced (self);
}

/* An edit is no instruction: it comes just before a step. */
static void
pass_edits (UsOriginTracer *self, const UsIds *edits)
{
  const UsTraceEntry *traced = self->traced;

  for (guint32 i = edits->length; i-- > 0 && !self->is_over;)
    {
      const UsEvent *edit = us_event_get (self->world, edits->items[i]);
      guint32 level = us_small_value (us_tuple_get (edit->detail, 0));
      const UsVariable *variable;

      if (edit->track != self->process->index || edit->step != traced->step
          || !takes_step (traced->instruction) || traced->depth - level != self->depth)
        continue;
      variable = us_site_find_variable (traced->instruction->site, us_tuple_get (edit->detail, 1));
      if (!holds_value (self, edit->value)
          || (level == 0 && variable != NULL && variable->slot != self->slot))
        continue;
      self->is_certain &= level == 0;
      us_origin_tracer_note_event (self, US_HOP_EDITED, edits->items[i]);
    }
}

static void
list_edits (UsWorld *world, UsIds *edits)
{
  for (UsEventId id = 0; id < us_world_get_history (world)->n_events; id++)
    if (us_event_get (world, id)->kind == US_KIND_EDIT
        && !us_event_is_dropped (us_event_get (world, id)))
      us_ids_append (edits, id);
}

static GArray *
walk (UsOriginTracer *self, const UsProgress *progress)
{
  g_auto (UsIds) edits = { 0 };
  g_autoptr (GHashTable) by_next = g_hash_table_new (NULL, NULL);
  Calls calls = { .by_next = by_next };

  list_edits (self->world, &edits);
  for (guint64 n_entries = 1; !self->is_over; n_entries++)
    {
      pass_edits (self, &edits);
      if (self->is_over)
        break;
      calls.after = self->traced->instruction;
      if (self->hops->len >= MAX_HOPS
          || (n_entries % SHOTS_TO_A_BEAT == 0 && !progress->func (progress->data)))
        us_origin_tracer_note (self, US_HOP_FAR);
      else if ((self->traced = us_instruction_trace_back (self->trace)) == NULL)
        us_origin_tracer_note (self, US_HOP_LOST);
      else
        pass_traced (self, &calls);
    }
  us_instruction_trace_free (self->trace);
  us_term_unref (self->value);
  return self->hops;
}

static UsOriginTracer
begin (UsWorld *world, UsTerm whole, UsTermPath *path)
{
  GArray *hops = g_array_new (FALSE, FALSE, sizeof (UsHop));

  g_array_set_clear_func (hops, hop_clear);
  return (UsOriginTracer){
    world,        us_instruction_trace_new (world),
    .path = path, .value = us_term_ref (us_term_path_follow (path, whole)),
    .hops = hops, .is_certain = TRUE,
  };
}

GArray *
us_origin_of_slot (UsWorld *world, UsProcess *process, const UsMachine *machine, guint level,
                   guint32 slot, UsTermPath *path, const UsProgress *progress)
{
  guint32 depth = us_machine_get_depth (machine) - level;
  UsOriginTracer self;
  UsFrame frame;

  us_machine_get_frame (machine, level, &frame);
  self = begin (world, frame.slots[slot], path);
  self.slot = slot;
  self.site = frame.site;
  self.step = us_machine_get_steps (machine);
  us_origin_tracer_seek (&self, process, self.step);
  self.depth = depth;
  return walk (&self, progress);
}

GArray *
us_origin_of_operand (UsWorld *world, UsProcess *process, guint64 step, guint operand,
                      UsTerm *value, const UsProgress *progress)
{
  g_autoptr (UsTermPath) path = us_term_path_new ();
  UsOriginTracer self = begin (world, US_NIL, path);
  GArray *hops;

  us_origin_tracer_seek (&self, process, step);
  self.is_over = self.traced == NULL || self.traced->operands == US_NONE || self.site == NULL
                 || operand >= us_tuple_size (self.traced->operands);
  *value = self.is_over ? US_NONE : us_term_ref (us_tuple_get (self.traced->operands, operand));
  if (!self.is_over)
    follow_value (&self, operand);
  hops = walk (&self, progress);
  if (*value == US_NONE)
    g_clear_pointer (&hops, g_array_unref);
  return hops;
}

GArray *
us_origin_of_message (UsWorld *world, UsEventId id, UsTermPath *path, const UsProgress *progress)
{
  const UsEvent *event = us_event_get (world, id);
  UsOriginTracer self = begin (world, event->value, path);

  us_origin_tracer_pass_message (&self, (event->flags & US_EVENT_TAKES) ? event->peer : id);
  return walk (&self, progress);
}
