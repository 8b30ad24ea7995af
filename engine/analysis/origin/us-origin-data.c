/* How data goes through the instructions and BIFs that take terms apart and put them together. */
#include "us-compare.h"
#include "us-list.h"
#include "us-origin-private.h"

static UsTerm
get_value (const UsSleuth *self, guint operand)
{
  return us_tuple_get (self->shot->operands, operand);
}

/* The term was a part of an operand. */
static void
follow_whole (UsSleuth *self, guint operand, UsRouteTurnKind kind, UsTerm which)
{
  us_route_push (self->route, kind, which);
  us_sleuth_follow (self, operand);
}

/* The term was made of the operands, in their order. */
static void
follow_part (UsSleuth *self)
{
  guint position = us_small_value (us_route_peek (self->route)->which);

  us_route_pop (self->route);
  us_sleuth_follow (self, position);
}

static void
drop_turns (UsSleuth *self, gsize count)
{
  g_array_set_size (self->route, self->route->len - count);
}

static void
pass_list (UsSleuth *self)
{
  guint length = self->shot->instruction->n_operands - 1;
  gsize position;

  if (us_route_take_nth (self->route, length, &position))
    us_sleuth_follow (self, position);
  else if (position < length)
    us_sleuth_note (self, US_HOP_BUILT);
  else
    {
      drop_turns (self, length);
      us_sleuth_follow (self, length);
    }
}

/* The term is the elements of operand 0, perhaps reversed, in front of operand 1 if there is one.
 */
static void
pass_concatenation (UsSleuth *self, gboolean reverses)
{
  gsize length = us_list_length (get_value (self, 0));
  gsize position;

  if (us_route_take_nth (self->route, length, &position))
    {
      us_route_push_nth (self->route, reverses ? length - 1 - position : position);
      us_sleuth_follow (self, 0);
    }
  else if (position < length || self->shot->instruction->op == US_OP_REVERSE)
    us_sleuth_note (self, US_HOP_BUILT);
  else
    {
      drop_turns (self, length);
      us_sleuth_follow (self, 1);
    }
}

/* Operands end in groups of @stride, each of which ends in a key or an index and its new value.
 * What they do not set is as in operand 0. */
static void
pass_update (UsSleuth *self, UsRouteTurnKind kind, guint first, guint stride)
{
  const UsInstruction *instruction = self->shot->instruction;

  for (guint end = instruction->n_operands; end > first; end -= stride)
    if (us_route_take (self->route, kind,
                       kind == US_TURN_TO_KEY ? get_value (self, end - 2)
                                              : instruction->operands[end - 2]))
      {
        us_sleuth_follow (self, end - 1);
        return;
      }
  us_sleuth_follow (self, 0);
}

/* BIFs */

static const UsBif *
get_bif (const UsShot *shot)
{
  UsOp op = shot->instruction->op;

  if (op >= US_OP_BIF && op <= US_OP_EFFECT)
    return shot->instruction->detail.bif;
  return op == US_OP_CALL_REMOTE ? shot->instruction->detail.entry->bif : NULL;
}

static gboolean
calls (const UsShot *shot, const char *module, const char *name, guint arity)
{
  const UsBif *bif = get_bif (shot);

  return bif != NULL && bif->arity == arity && g_str_equal (bif->name, name)
         && g_str_equal (bif->module, module);
}

/* Whether it may hand on an atom or a small integer that it was given. */
static gboolean
moves_terms (const UsShot *shot)
{
  static const char *const movers[] = {
    "--",
    "min",
    "max",
    "tuple_to_list",
    "list_to_tuple",
    "append_element",
    "insert_element",
    "make_tuple",
    "delete_element",
    "get",
    "put",
    "erase",
    NULL,
  };
  const UsBif *bif = get_bif (shot);

  if (bif == NULL)
    return TRUE;
  if (g_str_equal (bif->module, "erlang"))
    return g_strv_contains (movers, bif->name);
  return (g_str_equal (bif->module, "lists") || g_str_equal (bif->module, "maps"))
         && !g_str_has_suffix (bif->name, "member") && !g_str_equal (bif->name, "is_key");
}

static void
pass_unknown_bif (UsSleuth *self)
{
  const UsShot *shot = self->shot;
  UsFound found = us_route_transplant (self->route, shot->result, shot->operands, FALSE);
  gboolean guesses =
      found == US_FOUND_NOWHERE && !us_is_counted (self->value) && moves_terms (shot);

  if (guesses)
    found = us_route_transplant (self->route, shot->result, shot->operands, TRUE);
  if (found == US_FOUND_NOWHERE || (guesses && found == US_FOUND_OFTEN))
    {
      us_sleuth_note (self, found == US_FOUND_NOWHERE ? US_HOP_COMPUTED : US_HOP_LOST);
      return;
    }
  self->is_certain &= found == US_FOUND_ONCE && !guesses;
  follow_part (self);
}

/* The result of get/1, put/2 or erase/1 is what the latest put of that key stored. */
static void
pass_dictionary (UsSleuth *self)
{
  g_auto (UsTerm) key = us_term_ref (get_value (self, 0));
  g_auto (UsTerm) stored = us_term_ref (self->shot->result);
  const UsShot *shot;

  if (stored == US_ATOM ("undefined"))
    {
      us_sleuth_note (self, US_HOP_COMPUTED);
      return;
    }
  while ((shot = us_reel_back (self->reel)) != NULL
         && !(calls (shot, "erlang", "put", 2) && us_equal (us_tuple_get (shot->operands, 0), key)))
    continue;
  if (shot == NULL || !us_equal (us_tuple_get (shot->operands, 1), stored))
    {
      us_sleuth_note (self, US_HOP_LOST);
      return;
    }
  self->shot = shot;
  self->site = shot->instruction->site;
  self->step = shot->step;
  us_sleuth_note (self, US_HOP_PUT);
  us_sleuth_follow (self, 1);
}

static UsTerm
get_index (const UsSleuth *self)
{
  return us_small (us_small_value (get_value (self, 0)) - 1);
}

static void
pass_bif (UsSleuth *self)
{
  const UsShot *shot = self->shot;
  UsRoute *route = self->route;

  if (calls (shot, "erlang", "element", 2))
    follow_whole (self, 1, US_TURN_TO_ELEMENT, get_index (self));
  else if (calls (shot, "erlang", "hd", 1) || calls (shot, "erlang", "tl", 1))
    follow_whole (self, 0, calls (shot, "erlang", "hd", 1) ? US_TURN_TO_HEAD : US_TURN_TO_TAIL,
                  US_NONE);
  else if (calls (shot, "erlang", "map_get", 2) || calls (shot, "maps", "get", 2)
           || (calls (shot, "maps", "find", 2)
               && us_route_take (route, US_TURN_TO_ELEMENT, us_small (1))))
    follow_whole (self, 1, US_TURN_TO_KEY, get_value (self, 0));
  else if (calls (shot, "erlang", "setelement", 3) && route->len > 0)
    us_sleuth_follow (self, us_route_take (route, US_TURN_TO_ELEMENT, get_index (self)) ? 2 : 1);
  else if ((calls (shot, "maps", "put", 3) || calls (shot, "maps", "update", 3)) && route->len > 0)
    us_sleuth_follow (self, us_route_take (route, US_TURN_TO_KEY, get_value (self, 0)) ? 1 : 2);
  else if (calls (shot, "maps", "remove", 2) && route->len > 0)
    us_sleuth_follow (self, 1);
  else if (calls (shot, "erlang", "++", 2) || calls (shot, "lists", "reverse", 2))
    pass_concatenation (self, calls (shot, "lists", "reverse", 2));
  else if (calls (shot, "erlang", "get", 1) || calls (shot, "erlang", "put", 2)
           || calls (shot, "erlang", "erase", 1))
    pass_dictionary (self);
  else
    pass_unknown_bif (self);
}

static void
pass_construction (UsSleuth *self)
{
  UsOp op = self->shot->instruction->op;

  if (self->route->len == 0 || op == US_OP_BITS)
    us_sleuth_note (self, US_HOP_BUILT);
  else if (op == US_OP_CONS || op == US_OP_LIST)
    pass_list (self);
  else if (op == US_OP_REVERSE)
    pass_concatenation (self, TRUE);
  else if (op == US_OP_MAP)
    pass_update (self, US_TURN_TO_KEY, 0, 2);
  else if (op == US_OP_UPDATE_MAP)
    pass_update (self, US_TURN_TO_KEY, 1, 3);
  else if (op == US_OP_UPDATE_RECORD)
    pass_update (self, US_TURN_TO_ELEMENT, 2, 2);
  else
    {
      if (op == US_OP_CLOSURE)
        us_sleuth_note (self, US_HOP_CAPTURED);
      follow_part (self);
    }
}

void
us_sleuth_pass_instruction (UsSleuth *self)
{
  const UsInstruction *instruction = self->shot->instruction;
  guint32 offset = self->slot - instruction->result;

  switch (instruction->op)
    {
    case US_OP_LEAVE:
    case US_OP_LEND:
    case US_OP_MOVE:
    case US_OP_REPLACE:
      us_sleuth_follow (self, 0);
      break;
    case US_OP_OPEN_FUN:
      follow_whole (self, 0, US_TURN_TO_CAPTURED, us_small (offset));
      break;
    case US_OP_SPLIT_CONS:
      follow_whole (self, 0, offset == 0 ? US_TURN_TO_HEAD : US_TURN_TO_TAIL, US_NONE);
      break;
    case US_OP_SPLIT_TUPLE:
    case US_OP_FIELD:
      follow_whole (self, 0, US_TURN_TO_ELEMENT, instruction->operands[2 + offset]);
      break;
    case US_OP_FIND_KEY:
      follow_whole (self, 0, US_TURN_TO_KEY, get_value (self, 1));
      break;
    case US_OP_READ_BITS:
      us_sleuth_note (self, US_HOP_UNPACKED);
      break;
    case US_OP_CAUGHT:
      if (get_value (self, 0) == US_ATOM ("throw"))
        us_sleuth_follow (self, 1);
      else
        pass_unknown_bif (self);
      break;
    default:
      if (instruction->op >= US_OP_BIF || instruction->op == US_OP_MAP_PAIRS)
        pass_bif (self);
      else
        pass_construction (self);
    }
}

/* Returns: the operand that is the reason, or -1. */
static int
find_reason (UsSleuth *self)
{
  const UsShot *shot = self->shot;
  const UsInstruction *instruction = shot->instruction;

  if (instruction->op == US_OP_RETHROW || calls (shot, "erlang", "raise", 3))
    return 1;
  if (instruction->op == US_OP_RAISE && instruction->n_operands > 0)
    return us_route_take (self->route, US_TURN_TO_ELEMENT, us_small (1)) ? 0 : -1;
  return calls (shot, "erlang", "throw", 1) || calls (shot, "erlang", "exit", 1)
                 || calls (shot, "erlang", "error", 1) || calls (shot, "erlang", "error", 2)
             ? 0
             : -1;
}

void
us_sleuth_pass_exception (UsSleuth *self)
{
  int reason = self->slot == self->shot->catch_slot + 1 ? find_reason (self) : -1;

  self->site = self->shot->instruction->site;
  self->step = self->shot->step;
  us_sleuth_note (self, reason >= 0 ? US_HOP_THROWN : US_HOP_RAISED);
  if (reason >= 0)
    us_sleuth_follow (self, reason);
}
