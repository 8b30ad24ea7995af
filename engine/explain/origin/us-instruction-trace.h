#pragma once
#include "us-tracer.h"
#include "us-world.h"

/* The instructions that a process ran, to be read backwards. It holds one stretch of them at a
 * time, which it gets by running that stretch again. */
typedef struct _UsInstructionTrace UsInstructionTrace;

typedef enum
{
  US_FLOW_JUMP, /* also a return, a test that failed, and what has not run yet */
  US_FLOW_NEXT, /* it gave its results, and the next instruction ran */
  US_FLOW_CALL, /* it pushed a frame */
  US_FLOW_TAIL_CALL,
  US_FLOW_CATCH, /* it raised an exception that was caught */
} UsControlFlow;

/* One instruction, as it ran once. */
typedef struct
{
  const UsInstruction *instruction;
  guint64 step;    /* how many had been taken before it */
  UsTerm operands; /* a tuple of their values, unless the opcode alone says where data goes */
  UsTerm result;   /* of one with @operands that gave one */
  guint32 depth;
  UsControlFlow flow;
  guint32 catch_depth;
  guint32 catch_slot;
} UsTraceEntry;

UsInstructionTrace *us_instruction_trace_new (UsWorld *world);
void us_instruction_trace_free (UsInstructionTrace *self);

/* Each returns the instruction that it stands at, good until the next call. */

/* Goes to the instruction at which @process stands after @step steps.
 * Returns: NULL if it has only slept since a set-up made it. */
const UsTraceEntry *us_instruction_trace_seek (UsInstructionTrace *self, UsProcess *process,
                                               guint64 step);

/* Goes to an entry, of the same process, that was seen before. */
const UsTraceEntry *us_instruction_trace_return_to (UsInstructionTrace *self, guint64 step,
                                                    const UsInstruction *instruction);

/* Returns: NULL at the first. */
const UsTraceEntry *us_instruction_trace_back (UsInstructionTrace *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsInstructionTrace, us_instruction_trace_free)
