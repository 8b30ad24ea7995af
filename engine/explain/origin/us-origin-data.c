/* How data goes through the instructions and BIFs that take terms apart and put them together. */
#include "us-compare.h"
#include "us-list.h"
#include "us-map.h"
#include "us-origin-private.h"

static UsTerm
get_value (const UsOriginTracer *self, guint operand)
{
  return us_tuple_get (self->traced->operands, operand);
}

/* The term was a part of an operand. */
static void
follow_whole (UsOriginTracer *self, guint operand, UsSelectorKind kind, UsTerm which)
{
  us_term_path_push (self->path, kind, which);
  us_origin_tracer_follow (self, operand);
}

/* The term was made of the operands, in their order. */
static void
follow_part (UsOriginTracer *self)
{
  guint position = us_small_value (us_term_path_peek (self->path)->which);

  us_term_path_pop (self->path);
  us_origin_tracer_follow (self, position);
}

static void
drop_turns (UsOriginTracer *self, gsize count)
{
  g_array_set_size (self->path, self->path->len - count);
}

static void
pass_list (UsOriginTracer *self)
{
  guint length = self->traced->instruction->n_operands - 1;
  gsize position;

  if (us_term_path_take_nth (self->path, length, &position))
    us_origin_tracer_follow (self, position);
  else if (position < length)
    us_origin_tracer_note (self, US_HOP_BUILT);
  else
    {
      drop_turns (self, length);
      us_origin_tracer_follow (self, length);
    }
}

/* The term is the elements of operand 0, perhaps reversed, in front of operand 1 if there is one.
 */
static void
pass_concatenation (UsOriginTracer *self, gboolean reverses)
{
  gsize length = us_list_length (get_value (self, 0));
  gsize position;

  if (us_term_path_take_nth (self->path, length, &position))
    {
      us_term_path_push_nth (self->path, reverses ? length - 1 - position : position);
      us_origin_tracer_follow (self, 0);
    }
  else if (position < length || self->traced->instruction->op == US_OP_REVERSE)
    us_origin_tracer_note (self, US_HOP_BUILT);
  else
    {
      drop_turns (self, length);
      us_origin_tracer_follow (self, 1);
    }
}

/* Operands end in groups of @stride, each of which ends in a key or an index and its new
 * value. What they do not set is as in operand 0. */
static void
pass_update (UsOriginTracer *self, UsSelectorKind kind, guint first, guint stride)
{
  const UsInstruction *instruction = self->traced->instruction;

  for (guint end = instruction->n_operands; end > first; end -= stride)
    if (us_term_path_take (self->path, kind,
                           kind == US_SELECT_KEY ? get_value (self, end - 2)
                                                 : instruction->operands[end - 2]))
      {
        us_origin_tracer_follow (self, end - 1);
        return;
      }
  us_origin_tracer_follow (self, 0);
}

/* BIFs */

static const UsBif *
get_bif (const UsTraceEntry *traced)
{
  UsOp op = traced->instruction->op;

  if (op >= US_OP_BIF && op <= US_OP_EFFECT)
    return traced->instruction->detail.bif;
  return op == US_OP_CALL_REMOTE ? traced->instruction->detail.entry->bif : NULL;
}

static gboolean
calls (const UsTraceEntry *traced, const char *module, const char *name, guint arity)
{
  const UsBif *bif = get_bif (traced);

  return bif != NULL && bif->arity == arity && g_str_equal (bif->name, name)
         && g_str_equal (bif->module, module);
}

/* Whether it may hand on an atom or a small integer that it was given. */
static gboolean
moves_terms (const UsTraceEntry *traced)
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
  const UsBif *bif = get_bif (traced);

  if (bif == NULL)
    return TRUE;
  if (g_str_equal (bif->module, "erlang"))
    return g_strv_contains (movers, bif->name);
  return (g_str_equal (bif->module, "lists") || g_str_equal (bif->module, "maps")
          || g_str_equal (bif->module, "records"))
         && !g_str_has_suffix (bif->name, "member") && !g_str_equal (bif->name, "is_key");
}

static void
pass_unknown_bif (UsOriginTracer *self)
{
  const UsTraceEntry *traced = self->traced;
  UsFound found = us_term_path_transplant (self->path, traced->result, traced->operands, FALSE);
  gboolean guesses =
      found == US_FOUND_NOWHERE && !us_is_counted (self->value) && moves_terms (traced);

  if (guesses)
    found = us_term_path_transplant (self->path, traced->result, traced->operands, TRUE);
  if (found == US_FOUND_NOWHERE || (guesses && found == US_FOUND_OFTEN))
    {
      us_origin_tracer_note (self, found == US_FOUND_NOWHERE ? US_HOP_COMPUTED : US_HOP_LOST);
      return;
    }
  self->is_certain &= found == US_FOUND_ONCE && !guesses;
  follow_part (self);
}

/* The result of get/1, put/2 or erase/1 is what the latest put of that key stored. */
static void
pass_dictionary (UsOriginTracer *self)
{
  g_auto (UsTerm) key = us_term_ref (get_value (self, 0));
  g_auto (UsTerm) stored = us_term_ref (self->traced->result);
  const UsTraceEntry *traced;

  if (stored == US_ATOM ("undefined"))
    {
      us_origin_tracer_note (self, US_HOP_COMPUTED);
      return;
    }
  while ((traced = us_instruction_trace_back (self->trace)) != NULL
         && !(calls (traced, "erlang", "put", 2)
              && us_equal (us_tuple_get (traced->operands, 0), key)))
    continue;
  if (traced == NULL || !us_equal (us_tuple_get (traced->operands, 1), stored))
    {
      us_origin_tracer_note (self, US_HOP_LOST);
      return;
    }
  self->traced = traced;
  self->site = traced->instruction->site;
  self->step = traced->step;
  us_origin_tracer_note (self, US_HOP_PUT);
  us_origin_tracer_follow (self, 1);
}

static UsTerm
get_index (const UsOriginTracer *self)
{
  return us_small (us_small_value (get_value (self, 0)) - 1);
}

/* Looking through both maps for the term would cost their size, at each turn of a loop. */
static void
pass_merge (UsOriginTracer *self)
{
  UsTerm key = us_term_path_peek (self->path)->which;

  us_origin_tracer_follow (self, us_map_get (get_value (self, 1), key) != US_NONE);
}

static gboolean
is_arithmetic (const UsTraceEntry *traced)
{
  static const char *const names[] = { "+",     "-",     "*",     "/",     "div",  "rem", "band",
                                       "bor",   "bxor",  "bsl",   "bsr",   "bnot", "abs", "ceil",
                                       "floor", "float", "round", "trunc", NULL };
  const UsBif *bif = get_bif (traced);

  return bif != NULL && g_str_equal (bif->module, "erlang") && g_strv_contains (names, bif->name);
}

static void
pass_bif (UsOriginTracer *self)
{
  const UsTraceEntry *traced = self->traced;
  UsTermPath *path = self->path;

  if (is_arithmetic (traced))
    us_origin_tracer_pass_arithmetic (self, get_bif (traced)->name);
  else if (calls (traced, "erlang", "element", 2))
    follow_whole (self, 1, US_SELECT_ELEMENT, get_index (self));
  else if (calls (traced, "erlang", "hd", 1) || calls (traced, "erlang", "tl", 1))
    follow_whole (self, 0, calls (traced, "erlang", "hd", 1) ? US_SELECT_HEAD : US_SELECT_TAIL,
                  US_NONE);
  else if (calls (traced, "erlang", "map_get", 2) || calls (traced, "maps", "get", 2)
           || calls (traced, "records", "get", 2)
           || (calls (traced, "maps", "find", 2)
               && us_term_path_take (path, US_SELECT_ELEMENT, us_small (1)))
           || (calls (traced, "maps", "take", 2)
               && us_term_path_take (path, US_SELECT_ELEMENT, us_small (0))))
    follow_whole (self, 1, US_SELECT_KEY, get_value (self, 0));
  else if (calls (traced, "erlang", "setelement", 3) && path->len > 0)
    us_origin_tracer_follow (self,
                             us_term_path_take (path, US_SELECT_ELEMENT, get_index (self)) ? 2 : 1);
  else if ((calls (traced, "maps", "put", 3) || calls (traced, "maps", "update", 3))
           && path->len > 0)
    us_origin_tracer_follow (self,
                             us_term_path_take (path, US_SELECT_KEY, get_value (self, 0)) ? 1 : 2);
  else if ((calls (traced, "maps", "remove", 2) && path->len > 0)
           || (calls (traced, "maps", "take", 2) && path->len > 1
               && us_term_path_take (path, US_SELECT_ELEMENT, us_small (1))))
    us_origin_tracer_follow (self, 1);
  else if (calls (traced, "maps", "merge", 2) && path->len > 0)
    pass_merge (self);
  else if (calls (traced, "erlang", "++", 2) || calls (traced, "lists", "reverse", 2))
    pass_concatenation (self, calls (traced, "lists", "reverse", 2));
  else if (calls (traced, "erlang", "get", 1) || calls (traced, "erlang", "put", 2)
           || calls (traced, "erlang", "erase", 1))
    pass_dictionary (self);
  else
    pass_unknown_bif (self);
}

static void
pass_construction (UsOriginTracer *self)
{
  UsOp op = self->traced->instruction->op;

  /* Most of these are no step, and the next step may be any other expression. */
  if (self->traced->instruction->site != NULL)
    self->site = self->traced->instruction->site;
  if (self->path->len == 0 || op == US_OP_BITS)
    us_origin_tracer_note (self, US_HOP_BUILT);
  else if (op == US_OP_CONS || op == US_OP_LIST)
    pass_list (self);
  else if (op == US_OP_REVERSE)
    pass_concatenation (self, TRUE);
  else if (op == US_OP_MAP)
    pass_update (self, US_SELECT_KEY, 0, 2);
  else if (op == US_OP_UPDATE_MAP)
    pass_update (self, US_SELECT_KEY, 1, 3);
  else if (op == US_OP_UPDATE_RECORD)
    pass_update (self, US_SELECT_ELEMENT, 2, 2);
  else if (op == US_OP_UPDATE_NATIVE)
    pass_update (self, US_SELECT_KEY, 1, 2);
  else
    {
      if (op == US_OP_CLOSURE)
        us_origin_tracer_note (self, US_HOP_CAPTURED);
      follow_part (self);
    }
}

void
us_origin_tracer_pass_instruction (UsOriginTracer *self)
{
  const UsInstruction *instruction = self->traced->instruction;
  guint32 offset = self->slot - instruction->result;

  switch (instruction->op)
    {
    case US_OP_LEAVE:
    case US_OP_LEND:
    case US_OP_MOVE:
    case US_OP_REPLACE:
      us_origin_tracer_follow (self, 0);
      break;
    case US_OP_OPEN_FUN:
      follow_whole (self, 0, US_SELECT_CAPTURED, us_small (offset));
      break;
    case US_OP_SPLIT_CONS:
      follow_whole (self, 0, offset == 0 ? US_SELECT_HEAD : US_SELECT_TAIL, US_NONE);
      break;
    case US_OP_SPLIT_TUPLE:
    case US_OP_FIELD:
      follow_whole (self, 0, US_SELECT_ELEMENT, instruction->operands[2 + offset]);
      break;
    case US_OP_FIND_KEY:
      follow_whole (self, 0, US_SELECT_KEY, get_value (self, 1));
      break;
    case US_OP_SPLIT_NATIVE:
    case US_OP_NATIVE_FIELD:
      follow_whole (self, 0, US_SELECT_KEY, instruction->operands[1 + offset]);
      break;
    case US_OP_READ_BITS:
      us_origin_tracer_note (self, US_HOP_UNPACKED);
      break;
    case US_OP_CAUGHT:
      if (get_value (self, 0) == US_ATOM ("throw"))
        us_origin_tracer_follow (self, 1);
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
find_reason (UsOriginTracer *self)
{
  const UsTraceEntry *traced = self->traced;
  const UsInstruction *instruction = traced->instruction;

  if (instruction->op == US_OP_RETHROW || calls (traced, "erlang", "raise", 3))
    return 1;
  if (instruction->op == US_OP_RAISE && instruction->n_operands > 0)
    return us_term_path_take (self->path, US_SELECT_ELEMENT, us_small (1)) ? 0 : -1;
  return calls (traced, "erlang", "throw", 1) || calls (traced, "erlang", "exit", 1)
                 || calls (traced, "erlang", "error", 1) || calls (traced, "erlang", "error", 2)
             ? 0
             : -1;
}

void
us_origin_tracer_pass_exception (UsOriginTracer *self)
{
  int reason = self->slot == self->traced->catch_slot + 1 ? find_reason (self) : -1;

  self->site = self->traced->instruction->site;
  self->step = self->traced->step;
  us_origin_tracer_note (self, reason >= 0 ? US_HOP_THROWN : US_HOP_RAISED);
  if (reason >= 0)
    us_origin_tracer_follow (self, reason);
}
