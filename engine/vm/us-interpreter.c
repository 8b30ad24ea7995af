/* The interpreter's loop. It is one function so that the instruction, the frame and the steps left
 * stay in registers, and it has only what is frequent: the rest is called through SLOWLY. */

#include "us-bits.h"
#include "us-compare.h"
#include "us-list.h"
#include "us-machine-private.h"
#include "us-map.h"
#include "us-meter.h"

#define ALWAYS_INLINE static inline __attribute__ ((always_inline))

/* For a loop over operands, whose number is a constant in the commonest forms. */
#define UNROLLED _Pragma ("GCC unroll 4")

/* Returns: (transfer full): the value of @operand. */
ALWAYS_INLINE UsTerm
take (const UsTerm *slots, UsOperand operand)
{
  if (G_UNLIKELY (!us_operand_is_slot (operand)))
    return us_term_ref (operand);

  UsTerm value = slots[us_operand_slot (operand)];

  if (us_is_counted (value) && !(operand & US_OPERAND_TEMPORARY))
    us_box (value)->refs++;
  return value;
}

ALWAYS_INLINE void
take_all (const UsInstruction *instruction, guint count, const UsTerm *slots, UsTerm *values)
{
  UNROLLED
  for (guint i = 0; i < count; i++)
    values[i] = take (slots, instruction->operands[i]);
}

/* Consumes the operand, whose value is @value. */
ALWAYS_INLINE void
drop (UsOperand operand, UsTerm value)
{
  if (us_operand_is_temporary (operand))
    us_term_unref (value);
}

ALWAYS_INLINE gboolean
both_small (UsTerm a, UsTerm b)
{
  return (((a ^ US_TAG_SMALL) | (b ^ US_TAG_SMALL)) & 3) == 0;
}

/* A small integer's value, times four. */
ALWAYS_INLINE gint64
untagged (UsTerm small)
{
  return (gint64)(small - US_TAG_SMALL);
}

ALWAYS_INLINE UsType
type_of (UsTerm term)
{
  if (us_is_small (term))
    return US_TYPE_INTEGER;
  if (us_is_atom (term))
    return US_TYPE_ATOM;
  return us_is_cons (term) ? US_TYPE_CONS : us_term_type (term);
}

ALWAYS_INLINE gboolean
is_tagged (UsTerm term, UsTerm size, UsTerm tag)
{
  return us_is_tuple_of (term, us_small_value (size))
         && (tag == US_NONE || us_tuple_get (term, 0) == tag);
}

static const UsInstruction *
choose_by_key (const UsInstruction *instruction, UsTerm key)
{
  const UsOperand *keys = instruction->operands + 1;
  guint low = 0;

  for (guint count = instruction->n_operands - 1; count > 1; count -= count / 2)
    if (keys[low + count / 2] <= key)
      low += count / 2;
  return (keys[low] == key ? us_instruction_next (instruction) + low : instruction)->target;
}

/* Returns: (nullable): what a dynamic call called last time, if nothing else could come of it. */
ALWAYS_INLINE const UsFunction *
find_same_callee (const UsMachine *self, const UsInstruction *call, const UsTerm *slots)
{
  const UsEntry *entry = call->detail.entry;
  guint arity = call->n_operands - 2;

  if (entry == NULL || entry->function == NULL || entry->function->instructions == NULL
      || entry->arity != arity || entry->interception != NULL || entry->linkage->is_shared
      || entry->module != us_operand_read (slots, call->operands[arity])
      || entry->name != us_operand_read (slots, call->operands[arity + 1]))
    return NULL;
  return entry->linkage->is_resident || us_machine_has_called (self, entry->linkage)
             ? entry->function
             : NULL;
}

static UsOutcome
operate (UsMachine *self)
{
  UsCall call = { self };
  UsTerm value = us_instruction_operate (self->state.next, self->stack.slots, &call);

  if (value == US_NONE)
    return us_machine_fail_call (self, &call, NULL, NULL);
  us_machine_complete (self, value);
  return US_OUTCOME_GO_ON;
}

/* Raises {@tag,@value}. */
static UsOutcome
fail_with (UsMachine *self, UsTerm tag, UsTerm value)
{
  return us_machine_fail (self, US_TUPLE (tag, us_term_ref (value)));
}

static UsOutcome
raise_error (UsMachine *self)
{
  const UsInstruction *instruction = self->state.next;
  UsTerm tag = instruction->detail.term;

  if (instruction->n_operands > 0)
    return fail_with (self, tag, us_operand_read (self->stack.slots, instruction->operands[0]));
  if (tag != US_ATOM ("function_clause"))
    return us_machine_fail (self, tag);

  g_auto (UsTerm) args = us_list_from_array (instruction->site->function->arity, self->stack.slots);

  return us_machine_throw (self, US_ATOM ("error"), tag,
                           us_machine_trace_with_args (self, args, US_NIL));
}

/* At a RETURN with no live frame below. */
static UsOutcome
find_caller (UsMachine *self)
{
  const UsInstruction *instruction = self->state.next;

  if (self->stack.depth == 1)
    {
      self->stop.value = us_operand_read (self->stack.slots, instruction->operands[0]);
      return us_machine_stop (self, US_MACHINE_FINISHED);
    }
  us_stack_thaw (&self->stack, instruction->site->function->n_slots);
  return US_OUTCOME_GO_ON;
}

/* A step that is the world's to complete is reported even at the limit. */
static void
stop_at_limit (UsMachine *self)
{
  UsOp op = self->state.next->op;

  self->stop.status = US_MACHINE_LIMIT;
  if (op == US_OP_RETURN && self->stack.depth == 1)
    find_caller (self);
  else if (op == US_OP_CALL_REMOTE || op == US_OP_CALL_DYNAMIC || op == US_OP_CALL_FUN
           || op == US_OP_CALL_LOCAL)
    us_machine_stop_at_call (self);
}

/* The labels and the macros below are beyond clang-format. */
/* clang-format off */

#define AS_PLAIN_ADDRESS(name, code) __extension__ &&run_##code,
#define AS_TRACE_ADDRESS(name, code) __extension__ &&trace,
#define AS_STEP_ADDRESS(name, code) __extension__ &&step_##code,

/* Code has two entries: an instruction that is a step pays for it first. */
#define CODE(code) \
  step_##code: if (G_UNLIKELY (--fuel < 0)) goto out_of_fuel; \
  run_##code

/* The empty asm keeps the compiler from merging these endings, which would cost each a jump. */
#define GO_TO(instruction) G_STMT_START { \
  pc = (instruction); \
  __asm__ volatile ("" : : "i" (__COUNTER__)); \
  goto *addresses[pc->dispatch]; \
  } G_STMT_END

/* Goes on after an instruction with @n operands; a constant is quicker than pc->n_operands. */
#define NEXT(n) GO_TO ((const UsInstruction *)(pc->operands + (n)))
#define FAIL() GO_TO (pc->target)
#define TEST(passes, n) G_STMT_START { if (passes) NEXT (n); FAIL (); } G_STMT_END
#define GIVE(value, n) G_STMT_START { slots[pc->result] = (value); NEXT (n); } G_STMT_END

#define READ(i) us_operand_read (slots, pc->operands[i])
#define READ_TWO() (a = READ (0), b = READ (1))
#define DROP_TWO() (drop (pc->operands[0], a), drop (pc->operands[1], b))
#define SAVE() (self->state.next = pc, self->stack.slots = slots)
#define SLOWLY(call) G_STMT_START { SAVE (); outcome = (call); goto resume; } G_STMT_END

/* After whatever may have walked a large term. */
#define GIVE_WAY_IF_LONG() G_STMT_START { \
  if (G_UNLIKELY (self->state.bif_work + us_meter.work > work_limit)) \
    { self->state.steps -= fuel; fuel = 0; } \
  } G_STMT_END

/* An operator on small integers, unless @fits is false. Else its BIF works it out. */
#define SMALL_OPERATOR(fits, value) \
  READ_TWO (); \
  if (G_LIKELY (both_small (a, b) && (fits))) GIVE (value, 2); \
  goto run_bif_2

#define WITH_CONSTANT(overflows) \
  a = slots[us_operand_slot (pc->operands[0])]; \
  if (G_LIKELY (us_is_small (a) && !overflows ((gint64)a, untagged (pc->operands[1]), &number))) \
    GIVE (number, 2); \
  goto run_bif_2

#define CALL_BIF(n) \
  SAVE (); \
  call = (UsCall){ self }; \
  UNROLLED for (guint i = 0; i < (n); i++) values[i] = READ (i); \
  a = pc->detail.bif->pure (&call, values); \
  if (G_UNLIKELY (a == US_NONE)) goto bif_failed; \
  UNROLLED for (guint i = 0; i < (n); i++) drop (pc->operands[i], values[i]); \
  GIVE_WAY_IF_LONG (); \
  GIVE (a, n)

#define MAKE_TUPLE(n) \
  a = us_tuple_alloc (n); \
  take_all (pc, n, slots, us_tuple_items (a)); \
  GIVE (a, n)

/* Where a call goes: the function, and its code. */
#define LINKED pc->detail.function, pc->target
#define FOUND callee, callee->instructions

#define ENTER(function, instructions) \
  callee = (function); \
  if (G_UNLIKELY (slots + callee->n_slots > self->stack.end)) goto grow; \
  GO_TO (instructions)

#define PUSH_FRAME(where, n) \
  args = us_slots_above (slots, pc); \
  take_all (pc, n, slots, args); \
  slots = args; \
  slots[-1] = (UsTerm)pc; \
  self->stack.depth++; \
  ENTER (where)

/* @values: room for the arguments, outside the frame */
#define REPLACE_FRAME(where, n, values) \
  take_all (pc, n, slots, values); \
  us_slots_release (slots, pc->site->kept, NULL); \
  UNROLLED for (guint i = 0; i < (n); i++) slots[i] = (values)[i]; \
  ENTER (where)

#define REPLACE_SMALL_FRAME(n) { UsTerm few[n]; REPLACE_FRAME (LINKED, n, few); }

#define RETURN(release) \
  if (G_UNLIKELY (us_slots_get_header (slots) == NULL)) goto no_caller; \
  a = take (slots, pc->operands[0]); \
  release; \
  pc = us_slots_get_header (slots); \
  slots = us_slots_below (slots, pc); \
  self->stack.depth--; \
  GIVE (a, pc->n_operands)

void
us_machine_interpret (UsMachine *self, guint64 n_steps)
{
  static const void *const code[] = {
    US_OPCODES (AS_PLAIN_ADDRESS) US_FORMS (AS_PLAIN_ADDRESS)
    US_OPCODES (AS_STEP_ADDRESS) US_FORMS (AS_STEP_ADDRESS)
  };
  static const void *const traced_code[] = {
    US_OPCODES (AS_TRACE_ADDRESS) US_FORMS (AS_TRACE_ADDRESS)
    US_OPCODES (AS_TRACE_ADDRESS) US_FORMS (AS_TRACE_ADDRESS)
  };
  const void *const *addresses = self->tracer != NULL ? traced_code : code;
  const UsInstruction *pc;
  UsTerm *slots = self->stack.slots;
  gint64 fuel = (gint64)MIN (n_steps, G_MAXINT64);
  guint64 work_limit = self->state.bif_work + us_meter.work + US_BIF_WORK_PER_RUN;
  const UsFunction *callee;
  UsTerm *args;
  UsTerm values[US_MAX_ARITY];
  UsCall call;
  UsOutcome outcome;
  gboolean passes;
  gint64 number;
  UsTerm a;
  UsTerm b;

  /* What is left of the fuel is given back at the end. */
  self->run_start = self->state.steps;
  self->state.steps += fuel;
  GO_TO (self->state.next);

  trace:
    self->tracer->arrive (self->tracer, pc, slots, self->stack.depth, self->state.steps - fuel);
    goto *code[pc->dispatch];

  /* Moving values */

  CODE (pause):
    NEXT (pc->n_operands);

  CODE (jump):
    FAIL ();

  CODE (leave):
    if (pc->n_operands > 0)
      slots[pc->result] = take (slots, pc->operands[0]);
    us_slots_release (slots, pc->owned, pc->detail.owned);
    FAIL ();

  CODE (lend):
    GIVE (READ (0), 1);

  CODE (move):
    GIVE (take (slots, pc->operands[0]), 1);

  CODE (replace):
    us_term_replace (&slots[pc->result], take (slots, pc->operands[0]));
    NEXT (1);

  CODE (release):
    us_term_unref (READ (0));
    NEXT (1);

  CODE (open_fun):
    a = READ (0);
    for (guint i = 0; i < us_fun_n_captured (a); i++)
      slots[pc->result + i] = us_fun (a)->captured[i];
    NEXT (1);

  /* Tests and patterns */

  CODE (switch):
    GO_TO (choose_by_key (pc, us_switch_key (READ (0), pc->detail.key_bytes)));

  CODE (branch):
    a = READ (0);
    if (G_UNLIKELY (!us_is_boolean (a)))
      SLOWLY (fail_with (self, pc->detail.term, a));
    TEST (a == US_TRUE, 1);

  CODE (is_same):
    TEST (slots[us_operand_slot (pc->operands[0])] == pc->operands[1], 2);

  CODE (is_exact):
    READ_TWO ();
    passes = us_equal (a, b);
    goto compared;

  CODE (is_equal):
    READ_TWO ();
    passes = a == b || (us_is_counted (a | b) && us_compare (a, b) == 0);
    goto compared;

  CODE (is_less):
    READ_TWO ();
    if (G_LIKELY (both_small (a, b)))
      TEST (((gint64)a < (gint64)b) == pc->detail.expected, 2);
    passes = us_compare (a, b) < 0;
  compared:
    if (us_is_counted (a))
      GIVE_WAY_IF_LONG ();
    DROP_TWO ();
    TEST (passes == pc->detail.expected, 2);

  CODE (is_type):
    a = READ (0);
    passes = (pc->detail.types >> type_of (a) & 1) != 0;
    drop (pc->operands[0], a);
    TEST (passes, 1);

  CODE (split_cons):
    a = READ (0);
    if (!us_is_cons (a))
      FAIL ();
    slots[pc->result + 1] = us_tail (a);
    GIVE (us_head (a), 1);

  CODE (split_tuple):
    a = READ (0);
    if (!is_tagged (a, pc->operands[1], pc->detail.term))
      FAIL ();
    for (guint i = 2; i < pc->n_operands; i++)
      slots[pc->result + i - 2] = us_tuple_get (a, us_small_value (pc->operands[i]));
    NEXT (pc->n_operands);

  CODE (split_native):
    TEST (us_instruction_split_native (pc, slots), pc->n_operands);

  CODE (find_key):
    b = READ (1);
    a = us_map_get (READ (0), b);
    if (us_is_counted (b))
      GIVE_WAY_IF_LONG ();
    drop (pc->operands[1], b);
    if (a == US_NONE)
      FAIL ();
    GIVE (a, 2);

  CODE (read_bits):
    a = us_instruction_read_bits (pc, slots);
    drop (pc->operands[3], READ (3));
    if (a == US_NONE)
      FAIL ();
    GIVE (a, 4);

  CODE (end_bits):
    TEST (us_bits_size (READ (0)) == (gsize)us_small_value (READ (1)), 2);

  /* Building terms */

  CODE (cons):
    a = take (slots, pc->operands[0]);
    b = take (slots, pc->operands[1]);
    GIVE (us_cons (a, b), 2);

  CODE (tuple):
    MAKE_TUPLE (pc->n_operands);
  CODE (tuple_2):
    MAKE_TUPLE (2);
  CODE (tuple_3):
    MAKE_TUPLE (3);

  CODE (field):
    a = READ (0);
    if (G_UNLIKELY (!is_tagged (a, pc->operands[1], pc->detail.term)))
      SLOWLY (fail_with (self, US_ATOM ("badrecord"), a));
    b = us_term_ref (us_tuple_get (a, us_small_value (pc->operands[2])));
    drop (pc->operands[0], a);
    GIVE (b, 3);

  CODE (operation):
    SLOWLY (operate (self));

  /* Exceptions */

  CODE (raise):
    SLOWLY (raise_error (self));

  CODE (rethrow):
    if (READ (0) == US_NIL)
      NEXT (3);
    SLOWLY (us_machine_throw (self, READ (0), us_term_ref (READ (1)), us_term_ref (READ (2))));

  /* BIFs */

  CODE (bif):
    CALL_BIF (pc->n_operands);
  CODE (bif_1):
    CALL_BIF (1);
  CODE (bif_2):
    CALL_BIF (2);
  CODE (bif_3):
    CALL_BIF (3);

  bif_failed:
    SLOWLY (us_machine_fail_call (self, &call, pc->detail.bif, values));

  CODE (add):
    SMALL_OPERATOR (!__builtin_add_overflow ((gint64)a, untagged (b), &number), number);

  CODE (subtract):
    SMALL_OPERATOR (!__builtin_sub_overflow ((gint64)a, untagged (b), &number), number);

  CODE (add_constant):
    WITH_CONSTANT (__builtin_add_overflow);

  CODE (subtract_constant):
    WITH_CONSTANT (__builtin_sub_overflow);

  CODE (multiply):
    SMALL_OPERATOR (!__builtin_mul_overflow (us_small_value (a), untagged (b), &number),
                    number + US_TAG_SMALL);

  CODE (div):
    SMALL_OPERATOR (untagged (b) > 0, us_small (untagged (a) / untagged (b)));

  CODE (rem):
    SMALL_OPERATOR (untagged (b) > 0, untagged (a) % untagged (b) + US_TAG_SMALL);

  CODE (band):
    SMALL_OPERATOR (TRUE, a & b);

  CODE (bor):
    SMALL_OPERATOR (TRUE, a | b);

  CODE (bxor):
    SMALL_OPERATOR (TRUE, a ^ b ^ US_TAG_SMALL);

  CODE (bsr):
    SMALL_OPERATOR (us_is_small_in (b, 0, 62), us_small (us_small_value (a) >> us_small_value (b)));

  CODE (element):
    READ_TWO ();
    if (G_UNLIKELY (!us_is_tuple (b) || !us_is_small_in (a, 1, us_tuple_size (b))))
      goto run_bif_2;
    a = us_term_ref (us_tuple_get (b, us_small_value (a) - 1));
    drop (pc->operands[1], b);
    GIVE (a, 2);

  CODE (self):
    GIVE (self->state.pid, 0);

  CODE (effect):
    /* The compiler leaves room above the frame for the operands of a call. */
    us_instruction_read (pc, slots, us_slots_above (slots, pc));
    self->stop.status = US_MACHINE_EFFECT;
    self->stop.bif = pc->detail.bif;
    self->stop.args = us_slots_above (slots, pc);
    goto stop;

  /* Calls */

  CODE (resolve):
    SLOWLY (us_machine_call (self));

  CODE (call_fun):
    a = READ (pc->n_operands - 1);
    callee = us_is_fun (a) ? us_fun (a)->code : NULL;
    if (callee == NULL || callee->parent == NULL || callee->arity != pc->n_operands - 1
        || callee->module->is_shared)
      goto run_resolve;
    if (pc->is_tail)
      goto replace_frame;
    goto push_frame;

  CODE (call_dynamic):
    /* Its module and name go along as if they were arguments, into slots that are unset. */
    callee = find_same_callee (self, pc, slots);
    if (callee == NULL)
      goto run_resolve;
    if (pc->is_tail)
      goto replace_frame;
    goto push_frame;

  CODE (call_module):
    callee = pc->detail.function;
    if (G_UNLIKELY (!us_machine_has_called (self, callee->module->linkage)))
      goto run_resolve;
    if (pc->is_tail)
      goto replace_frame;
    goto push_frame;

  CODE (call):
    callee = pc->detail.function;
  push_frame:
    PUSH_FRAME (FOUND, pc->n_operands);
  CODE (call_1):
    PUSH_FRAME (LINKED, 1);
  CODE (call_2):
    PUSH_FRAME (LINKED, 2);
  CODE (call_3):
    PUSH_FRAME (LINKED, 3);
  CODE (call_4):
    PUSH_FRAME (LINKED, 4);

  CODE (tail_call):
    callee = pc->detail.function;
  replace_frame:
    args = us_slots_above (slots, pc);
    REPLACE_FRAME (FOUND, pc->n_operands, args);
  CODE (tail_call_1):
    REPLACE_SMALL_FRAME (1)
  CODE (tail_call_2):
    REPLACE_SMALL_FRAME (2)
  CODE (tail_call_3):
    REPLACE_SMALL_FRAME (3)
  CODE (tail_call_4):
    REPLACE_SMALL_FRAME (4)

  grow:
    SAVE ();
    us_stack_grow (&self->stack, callee->n_slots);
    slots = self->stack.slots;
    GO_TO (callee->instructions);

  CODE (return):
    RETURN (us_slots_release (slots, pc->site->kept, NULL));
  CODE (return_0):
    RETURN ((void)0);
  CODE (return_1):
    RETURN (us_term_unref (slots[0]));

  no_caller:
    SAVE ();
    outcome = find_caller (self);
    if (outcome != US_OUTCOME_GO_ON)
      goto resume;
    slots = self->stack.slots;
    goto run_return;

  /* Receiving: us-machine-inline.h runs the clauses, from after RECEIVE to ACCEPT or REJECT. */

  CODE (receive):
    /* A bad timeout raises only if no message matches. */
    self->stop.status = US_MACHINE_RECEIVE;
    self->stop.timeout = us_timeout_is_valid (READ (0)) ? READ (0) : us_small (0);
    goto stop;

  CODE (accept):
    /* Given steps, it takes the receive's and goes on, unless there is work to take back. */
    if (fuel == 0 || self->state.bif_work + us_meter.work + US_BIF_WORK_PER_RUN != work_limit)
      goto run_reject;
    fuel--;
    us_term_ref (slots[pc->result]);
    NEXT (0);

  CODE (reject):
    SAVE ();
    self->state.steps -= fuel;
    return;

  /* Leaving the loop */

  resume:
    slots = self->stack.slots;
    if (G_UNLIKELY (self->state.raised_at == US_JUST_RAISED))
      self->state.raised_at = self->state.steps - fuel;
    GIVE_WAY_IF_LONG ();
    if (G_LIKELY (outcome == US_OUTCOME_GO_ON))
      GO_TO (self->state.next);
    if (outcome == US_OUTCOME_STOP && us_instruction_is_step (pc))
      fuel++;
    goto stop;

  out_of_fuel:
    fuel = 0;
    SAVE ();
    stop_at_limit (self);
    slots = self->stack.slots;

  stop:
    SAVE ();
    self->state.steps -= fuel;
    self->stop.site = pc->site->id;
    self->at_site = TRUE;
}

/* clang-format on */
