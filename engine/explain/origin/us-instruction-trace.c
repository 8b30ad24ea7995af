#include "us-instruction-trace.h"

#include "us-rebuild.h"

/* In steps. A stretch is short at first, and doubles as the reading goes on. */
#define FIRST_STRETCH 256
#define LONGEST_STRETCH 65536

/* Shots keep terms alive that the run had let go. Past this a shorter stretch is tried. */
#define MAX_KEPT_BYTES (64 << 20)

struct _UsInstructionTrace
{
  UsTracer tracer; /* first */
  UsWorld *world;
  UsProcess *process;
  GArray *entries;
  guint position;
  guint64 first_step;
  guint64 stretch;
  gsize byte_limit;
  gboolean is_too_big;
};

static UsTraceEntry *
get_traced (UsInstructionTrace *self, guint position)
{
  return &g_array_index (self->entries, UsTraceEntry, position);
}

static gboolean
is_call (UsOp op)
{
  return op >= US_OP_CALL_LOCAL && op <= US_OP_CALL_FUN;
}

static gboolean
needs_values (UsOp op)
{
  return (op >= US_OP_BIF && op <= US_OP_EFFECT) || (op >= US_OP_REVERSE && op <= US_OP_MAP_PAIRS)
         || (op >= US_OP_CALL_REMOTE && op <= US_OP_CALL_FUN) || op == US_OP_FIND_KEY
         || op == US_OP_UPDATE_NATIVE || op == US_OP_CAUGHT;
}

static UsTerm
read_operands (const UsInstruction *instruction, const UsTerm *slots)
{
  UsTerm values = us_tuple_alloc (instruction->n_operands);

  for (guint i = 0; i < instruction->n_operands; i++)
    us_tuple_items (values)[i] = us_term_ref (us_operand_read (slots, instruction->operands[i]));
  return values;
}

static void
finish_traced (UsTraceEntry *traced, const UsInstruction *next, const UsTerm *slots, guint depth)
{
  if (traced->flow == US_FLOW_CATCH)
    return;
  if (depth == traced->depth && next == us_instruction_next (traced->instruction))
    traced->flow = US_FLOW_NEXT;
  else if (is_call (traced->instruction->op))
    traced->flow = depth > traced->depth ? US_FLOW_CALL : US_FLOW_TAIL_CALL;
  if (traced->flow == US_FLOW_NEXT && traced->operands != US_NONE)
    traced->result = us_term_ref (slots[traced->instruction->result]);
}

static void
arrive (UsTracer *tracer, const UsInstruction *instruction, const UsTerm *slots, guint depth,
        guint64 step)
{
  UsInstructionTrace *self = (UsInstructionTrace *)tracer;
  UsTraceEntry *last = self->entries->len > 0 ? get_traced (self, self->entries->len - 1) : NULL;
  UsTraceEntry traced = { instruction, step, .depth = depth };

  self->is_too_big |= us_term_live_bytes () > self->byte_limit;
  if (self->is_too_big || (last != NULL && last->instruction == instruction && last->step == step))
    return;
  if (last != NULL)
    finish_traced (last, instruction, slots, depth);
  if (needs_values (instruction->op))
    traced.operands = read_operands (instruction, slots);
  g_array_append_val (self->entries, traced);
}

static void
catch_exception (UsTracer *tracer, guint depth, guint32 slot)
{
  UsInstructionTrace *self = (UsInstructionTrace *)tracer;
  UsTraceEntry *traced;

  if (self->is_too_big)
    return;
  traced = get_traced (self, self->entries->len - 1);
  traced->flow = US_FLOW_CATCH;
  traced->catch_depth = depth;
  traced->catch_slot = slot;
}

static void
clear_traced (gpointer data)
{
  UsTraceEntry *traced = data;

  us_term_unref (traced->operands);
  us_term_unref (traced->result);
}

UsInstructionTrace *
us_instruction_trace_new (UsWorld *world)
{
  UsInstructionTrace *self = g_new (UsInstructionTrace, 1);

  *self = (UsInstructionTrace){ { arrive, catch_exception },
                                world,
                                .entries = g_array_new (FALSE, FALSE, sizeof (UsTraceEntry)) };
  g_array_set_clear_func (self->entries, clear_traced);
  return self;
}

void
us_instruction_trace_free (UsInstructionTrace *self)
{
  g_array_unref (self->entries);
  g_free (self);
}

static void
film (UsInstructionTrace *self, guint64 end)
{
  g_auto (UsCursor) cursor = { 0 };
  guint64 start = self->process->track.first_step;

  self->first_step = end - MIN (self->stretch, end - start);
  g_array_set_size (self->entries, 0);
  if (self->first_step == 0)
    us_cursor_init_unstarted (&cursor, self->world, self->process);
  else
    us_cursor_init (&cursor, self->world, self->process, self->first_step);
  self->is_too_big = FALSE;
  self->byte_limit = self->stretch > 1 ? us_term_live_bytes () + MAX_KEPT_BYTES : G_MAXSIZE;
  us_machine_set_tracer (cursor.machine, &self->tracer);
  us_cursor_advance (&cursor, end);
  us_machine_set_tracer (cursor.machine, NULL);
}

/* The last instruction is that of the step @end, which has not run. */
static const UsTraceEntry *
load (UsInstructionTrace *self, guint64 end)
{
  for (film (self, end); self->is_too_big; film (self, end))
    self->stretch = MAX (self->stretch / 8, 1);
  self->position = MAX (self->entries->len, 1) - 1;
  return self->entries->len > 0 ? get_traced (self, self->position) : NULL;
}

const UsTraceEntry *
us_instruction_trace_seek (UsInstructionTrace *self, UsProcess *process, guint64 step)
{
  self->process = process;
  self->stretch = FIRST_STRETCH;
  return load (self, step);
}

const UsTraceEntry *
us_instruction_trace_return_to (UsInstructionTrace *self, guint64 step,
                                const UsInstruction *instruction)
{
  while (self->position + 1 < self->entries->len && get_traced (self, self->position)->step <= step)
    self->position++;
  if (get_traced (self, self->position)->step <= step)
    load (self, step + 1);
  while (get_traced (self, self->position)->step > step
         || get_traced (self, self->position)->instruction != instruction)
    self->position--;
  return get_traced (self, self->position);
}

const UsTraceEntry *
us_instruction_trace_back (UsInstructionTrace *self)
{
  if (self->position == 0)
    {
      if (self->first_step <= self->process->track.first_step)
        return NULL;
      self->stretch = MIN (self->stretch * 2, LONGEST_STRETCH);
      load (self, self->first_step);
    }
  return get_traced (self, --self->position);
}
