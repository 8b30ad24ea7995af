/* Looking at a stopped machine, and changing its variables. */

#include "us-compare.h"
#include "us-list.h"
#include "us-machine-private.h"
#include "us-map-order.h"

UsCode *
us_machine_get_code (const UsMachine *self)
{
  return self->state.code;
}

UsTerm
us_machine_get_pid (const UsMachine *self)
{
  return self->state.pid;
}

const UsSite *
us_machine_get_site (const UsMachine *self)
{
  g_return_val_if_fail (self->at_site, NULL);

  return self->state.next->site;
}

guint
us_machine_get_depth (const UsMachine *self)
{
  return self->stack.depth;
}

UsFrame
us_machine_get_top_frame (const UsMachine *self)
{
  return (UsFrame){ us_machine_get_site (self), self->stack.slots };
}

gboolean
us_machine_get_caller (const UsMachine *self, UsFrame *frame)
{
  UsCaller caller = { NULL, (UsTerm *)frame->slots, (UsChunk *)frame->chunk };

  if (!us_stack_walk (&self->stack, &caller))
    return FALSE;
  *frame = (UsFrame){ caller.call->site, caller.slots, caller.chunk };
  return TRUE;
}

UsTerm
us_frame_get_bindings (const UsFrame *self)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  UsTerm bindings = US_NIL;

  for (const UsVariable *variable = self->site->variables; variable != NULL;
       variable = variable->previous)
    if (variable->shown != US_NONE && g_hash_table_add (seen, US_TERM_TO_POINTER (variable->shown)))
      bindings =
          us_cons (US_TUPLE (variable->shown, us_term_ref (self->slots[variable->slot])), bindings);
  return bindings;
}

const UsVariable *
us_site_find_variable (const UsSite *site, UsTerm name)
{
  const UsVariable *variable = site->variables;

  while (variable != NULL && variable->shown != name && variable->name != name)
    variable = variable->previous;
  return variable;
}

UsTerm
us_frame_lookup (const UsFrame *self, UsTerm name)
{
  const UsVariable *variable = us_site_find_variable (self->site, name);

  return variable != NULL ? self->slots[variable->slot] : US_NONE;
}

/* Returns: FALSE if there is no frame at @level. */
static gboolean
find_frame (const UsMachine *self, guint level, UsFrame *frame)
{
  *frame = us_machine_get_top_frame (self);
  for (guint i = 0; i < level; i++)
    if (!us_machine_get_caller (self, frame))
      return FALSE;
  return TRUE;
}

static gboolean
owns_slot (const UsOwned *owned, guint32 slot)
{
  while (owned != NULL && owned->slot != slot)
    owned = owned->next;
  return owned != NULL;
}

gboolean
us_machine_set_variable (UsMachine *self, guint level, UsTerm name, UsTerm value)
{
  UsFrame frame;

  if (!find_frame (self, level, &frame) || us_frame_lookup (&frame, name) == US_NONE)
    return FALSE;
  while (frame.chunk != NULL)
    {
      self->stack.thaw_count = level;
      us_stack_thaw (&self->stack, self->state.next->site->function->n_slots);
      find_frame (self, level, &frame);
    }

  guint32 slot = us_site_find_variable (frame.site, name)->slot;
  UsTerm *place = (UsTerm *)&frame.slots[slot];

  /* Other slots may borrow from the old value; a borrowing slot needs an owner for the new one. */
  us_term_ref (value);
  self->state.edited =
      us_cons (owns_slot (frame.site->owned, slot) ? *place : value, self->state.edited);
  *place = value;

  /* What the last stop lent may have changed, or moved. */
  self->stop.status = US_MACHINE_LIMIT;
  return TRUE;
}

/* Returns: the list of the first @count operands. */
static UsTerm
list_operands (const UsMachine *self, guint count)
{
  UsTerm list = US_NIL;

  while (count-- > 0)
    list = us_cons (
        us_term_ref (us_operand_read (self->stack.slots, self->state.next->operands[count])), list);
  return list;
}

static UsTerm
get_operand (const UsMachine *self, guint index)
{
  return us_term_ref (us_operand_read (self->stack.slots, self->state.next->operands[index]));
}

static UsTerm
describe_call (const UsMachine *self)
{
  const UsInstruction *call = self->state.next;
  guint count = call->n_operands;
  UsTerm module;
  UsTerm name;

  switch (call->op)
    {
    case US_OP_CALL_FUN:
      return US_TUPLE (US_ATOM ("apply"), get_operand (self, count - 1),
                       list_operands (self, count - 1));
    case US_OP_CALL_DYNAMIC:
      name = get_operand (self, --count);
      module = get_operand (self, --count);
      break;
    case US_OP_CALL_REMOTE:
      module = call->detail.entry->module;
      name = call->detail.entry->name;
      break;
    case US_OP_CALL_LOCAL:
    case US_OP_CALL:
    case US_OP_TAIL_CALL:
    case US_OP_CALL_MODULE:
      module = call->detail.function->module->name;
      name = call->detail.function->name;
      break;
    default:
      module = us_atom (call->detail.bif->module);
      name = us_atom (call->detail.bif->name);
    }

  if (call->site->kind == US_SITE_OPERATOR || call->site->kind == US_SITE_SEND)
    return US_TUPLE (US_ATOM ("op"), name, list_operands (self, count));
  return US_TUPLE (US_ATOM ("call"), module, name, list_operands (self, count));
}

static UsTerm
describe_value (const UsMachine *self, UsTerm tag)
{
  return self->state.next->n_operands > 0 ? US_TUPLE (tag, get_operand (self, 0))
                                          : US_ATOM ("none");
}

UsTerm
us_machine_describe_step (const UsMachine *self)
{
  switch (us_machine_get_site (self)->kind)
    {
    case US_SITE_CALL:
    case US_SITE_TAIL_CALL:
    case US_SITE_OPERATOR:
    case US_SITE_SEND:
      return describe_call (self);
    case US_SITE_RETURN:
      return describe_value (self, US_ATOM ("return"));
    case US_SITE_MATCH:
      return describe_value (self, US_ATOM ("match"));
    case US_SITE_BRANCH:
      return describe_value (self, US_ATOM ("branch"));
    case US_SITE_GENERATOR:
      return describe_value (self, US_ATOM ("generate"));
    case US_SITE_RECEIVE:
      return US_ATOM ("receive");
    default:
      return US_ATOM ("none");
    }
}

UsTerm
us_machine_get_dictionary (const UsMachine *self)
{
  return self->state.dictionary != US_NONE
             ? us_map_list_pairs (self->state.dictionary, US_MAP_ORDER_LIST)
             : US_NIL;
}

void
us_machine_copy_dictionary (UsMachine *self, const UsMachine *other)
{
  us_term_replace (&self->state.dictionary, us_term_ref (other->state.dictionary));
}
