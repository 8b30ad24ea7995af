/* The walk through the frames of one process. */
#include "us-compare.h"
#include "us-events.h"
#include "us-frames.h"
#include "us-list.h"
#include "us-origin-private.h"

#define MAX_HOPS 300
#define SHOTS_TO_A_BEAT 4096
#define MAX_NESTED_APPLIES 8

static void
add_hop (UsSleuth *self, UsHop hop)
{
  hop.n_times = 1;
  hop.is_certain = self->is_certain;
  self->is_over = hop.kind > US_HOP_EVENT;
  for (guint i = self->hops->len; hop.kind < US_HOP_EVENT && i-- > 0;)
    {
      UsHop *later = &g_array_index (self->hops, UsHop, i);

      if (later->kind == US_HOP_EVENT)
        break;
      if (later->kind == hop.kind && later->site == hop.site)
        {
          later->n_times++;
          return;
        }
    }
  g_array_append_val (self->hops, hop);
}

void
us_sleuth_note (UsSleuth *self, UsHopKind kind)
{
  add_hop (self, (UsHop){ kind, self->process, self->step, self->site, US_NO_EVENT });
}

void
us_sleuth_note_event (UsSleuth *self, UsHopKind kind, UsEventId id)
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

/* The present shot is of the frame that the walk is in. */
static void
look_at_shot (UsSleuth *self)
{
  self->depth = self->shot->depth;
  if (!takes_step (self->shot->instruction))
    return;
  self->site = self->shot->instruction->site;
  self->step = self->shot->step;
}

void
us_sleuth_seek (UsSleuth *self, UsProcess *process, guint64 step)
{
  self->process = process;
  self->shot = us_reel_seek (self->reel, process, step);
  look_at_shot (self);
}

/* Wherever the walk meets a whole term, it checks that it is still on the right track. */
static gboolean
holds_value (const UsSleuth *self, UsTerm whole)
{
  UsTerm part = us_route_follow (self->route, whole);

  return part != US_NONE && us_equal (part, self->value);
}

/* A clause whose value is a constant has a step of its own to show for it, just before. */
static void
note_constant (UsSleuth *self)
{
  const UsShot *before =
      self->shot->instruction->op == US_OP_LEAVE ? us_reel_back (self->reel) : NULL;

  if (before != NULL && before->instruction->op == US_OP_PAUSE)
    {
      self->shot = before;
      look_at_shot (self);
    }
  us_sleuth_note (self, US_HOP_CONSTANT);
}

void
us_sleuth_follow (UsSleuth *self, guint operand)
{
  UsOperand source = self->shot->instruction->operands[operand];

  look_at_shot (self);
  if (us_operand_is_slot (source))
    self->slot = us_operand_slot (source);
  else if (holds_value (self, source))
    note_constant (self);
  else
    us_sleuth_note (self, US_HOP_LOST);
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
count_applies (const UsShot *call, guint *arities)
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

/* The present shot is the call that made the frame. The slot after the arguments holds the fun. */
static void
leave_frame (UsSleuth *self)
{
  guint arities[MAX_NESTED_APPLIES + 1] = { self->shot->instruction->n_operands };
  guint position = self->slot;
  guint level = self->shot->operands != US_NONE ? count_applies (self->shot, arities) : 0;
  gboolean is_argument = position < arities[level];
  gboolean is_start = self->shot->instruction
                      == us_code_get_starter (us_world_get_code (self->world))->instructions;

  for (; level > 0; level--)
    {
      if (position < arities[level])
        us_route_push_nth (self->route, position);
      position = position < arities[level] ? arities[level - 1] - 1 : 0;
    }
  look_at_shot (self);
  if (is_argument && !is_start)
    us_sleuth_note (self, US_HOP_PASSED);
  us_sleuth_follow (self, position);
  if (is_start)
    us_sleuth_pass_start (self);
}

static void
enter_callee (UsSleuth *self, const UsShot *its_return)
{
  self->shot = us_reel_return_to (self->reel, its_return->step, its_return->instruction);
  look_at_shot (self);
  us_sleuth_note (self, US_HOP_RETURNED);
  us_sleuth_follow (self, 0);
}

/* The walk */

static guint
count_results (const UsShot *shot)
{
  const UsInstruction *instruction = shot->instruction;
  UsOp op = instruction->op;

  if (op == US_OP_LEAVE)
    return instruction->n_operands;
  if (shot->sequel != US_SEQUEL_NEXT)
    return 0;
  if (op == US_OP_SPLIT_TUPLE)
    return instruction->n_operands - 2;
  if (op == US_OP_SPLIT_CONS)
    return 2;
  if (op == US_OP_OPEN_FUN)
    return G_MAXUINT16;
  return (op >= US_OP_LEND && op <= US_OP_REPLACE) || op == US_OP_FIND_KEY || op == US_OP_READ_BITS
         || (op >= US_OP_CONS && op <= US_OP_CAUGHT) || (op >= US_OP_BIF && op <= US_OP_CALL_FUN)
         || op == US_OP_RECEIVE;
}

static void
pass_own_shot (UsSleuth *self)
{
  const UsShot *shot = self->shot;
  UsEventId event;

  look_at_shot (self);
  if (self->slot < shot->instruction->result
      || self->slot - shot->instruction->result >= count_results (shot))
    return;
  if (shot->result != US_NONE && !holds_value (self, shot->result))
    us_sleuth_note (self, US_HOP_LOST);
  else if ((event = us_sleuth_find_event (self)) != US_NO_EVENT)
    us_sleuth_pass_event (self, event);
  else
    us_sleuth_pass_instruction (self);
}

/* @latest_return: the last shot of the callees that the walk is passing over, if it is */
static void
pass_shot (UsSleuth *self, UsShot *latest_return)
{
  const UsShot *shot = self->shot;
  UsShot its_return = *latest_return;

  *latest_return = (UsShot){ 0 };
  if (shot->sequel == US_SEQUEL_CATCH && shot->catch_depth == self->depth
      && self->slot - shot->catch_slot < 3)
    us_sleuth_pass_exception (self);
  else if (shot->depth > self->depth)
    *latest_return = its_return.instruction != NULL ? its_return : *shot;
  else if (shot->depth < self->depth || shot->sequel == US_SEQUEL_TAIL_CALL)
    leave_frame (self);
  else if (shot->sequel == US_SEQUEL_CALL && shot->instruction->result == self->slot
           && its_return.instruction != NULL && its_return.instruction->op == US_OP_RETURN)
    enter_callee (self, &its_return);
  else
    pass_own_shot (self);
}

/* An edit is no instruction: it comes just before a step. */
static void
pass_edits (UsSleuth *self, const UsIds *edits)
{
  const UsShot *shot = self->shot;

  for (guint32 i = edits->length; i-- > 0 && !self->is_over;)
    {
      const UsEvent *edit = us_event_get (self->world, edits->items[i]);
      guint32 level = us_small_value (us_tuple_get (edit->detail, 0));
      const UsVariable *variable;

      if (edit->track != self->process->index || edit->step != shot->step
          || !takes_step (shot->instruction) || shot->depth - level != self->depth)
        continue;
      variable = us_site_find_variable (shot->instruction->site, us_tuple_get (edit->detail, 1));
      if (!holds_value (self, edit->value)
          || (level == 0 && variable != NULL && variable->slot != self->slot))
        continue;
      self->is_certain &= level == 0;
      us_sleuth_note_event (self, US_HOP_EDITED, edits->items[i]);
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
walk (UsSleuth *self, const UsPulse *pulse)
{
  g_auto (UsIds) edits = { 0 };
  UsShot latest_return = { 0 };

  list_edits (self->world, &edits);
  for (guint64 n_shots = 1; !self->is_over; n_shots++)
    {
      pass_edits (self, &edits);
      if (self->is_over)
        break;
      if (self->hops->len >= MAX_HOPS
          || (n_shots % SHOTS_TO_A_BEAT == 0 && !pulse->func (pulse->data)))
        us_sleuth_note (self, US_HOP_FAR);
      else if ((self->shot = us_reel_back (self->reel)) == NULL)
        us_sleuth_note (self, US_HOP_LOST);
      else
        pass_shot (self, &latest_return);
    }
  us_reel_free (self->reel);
  us_term_unref (self->value);
  return self->hops;
}

static UsSleuth
begin (UsWorld *world, UsTerm whole, UsRoute *route)
{
  return (UsSleuth){
    world,
    us_reel_new (world),
    .route = route,
    .value = us_term_ref (us_route_follow (route, whole)),
    .hops = g_array_new (FALSE, FALSE, sizeof (UsHop)),
    .is_certain = TRUE,
  };
}

GArray *
us_origin_of_variable (UsWorld *world, UsProcess *process, const UsMachine *machine, guint level,
                       UsTerm variable, UsRoute *route, const UsPulse *pulse)
{
  guint32 depth = us_machine_get_depth (machine) - level;
  UsSleuth self;
  UsFrame frame;

  us_machine_get_frame (machine, level, &frame);
  self = begin (world, us_frame_lookup (&frame, variable), route);
  self.slot = us_site_find_variable (frame.site, variable)->slot;
  self.site = frame.site;
  self.step = us_machine_get_steps (machine);
  us_sleuth_seek (&self, process, self.step);
  self.depth = depth;
  return walk (&self, pulse);
}

GArray *
us_origin_of_message (UsWorld *world, UsEventId id, UsRoute *route, const UsPulse *pulse)
{
  const UsEvent *event = us_event_get (world, id);
  UsSleuth self = begin (world, event->value, route);

  us_sleuth_pass_message (&self, (event->flags & US_EVENT_TAKES) ? event->peer : id);
  return walk (&self, pulse);
}
