#pragma once
#include "us-tracer.h"
#include "us-world.h"

/* The instructions that a process ran, to be read backwards. It holds one stretch of them at a
 * time, which it gets by running that stretch again. */
typedef struct _UsReel UsReel;

typedef enum
{
  US_SEQUEL_JUMP, /* also a return, a test that failed, and what has not run yet */
  US_SEQUEL_NEXT, /* it gave its results, and the next instruction ran */
  US_SEQUEL_CALL, /* it pushed a frame */
  US_SEQUEL_TAIL_CALL,
  US_SEQUEL_CATCH, /* it raised an exception that was caught */
} UsSequel;

/* One instruction, as it ran once. */
typedef struct
{
  const UsInstruction *instruction;
  guint64 step;    /* how many had been taken before it */
  UsTerm operands; /* a tuple of their values, unless the opcode alone says where data goes */
  UsTerm result;   /* of one with @operands that gave one */
  guint32 depth;
  UsSequel sequel;
  guint32 catch_depth;
  guint32 catch_slot;
} UsShot;

UsReel *us_reel_new (UsWorld *world);
void us_reel_free (UsReel *self);

/* Each returns the shot that it stands at, good until the next call. */

/* Goes to the instruction at which @process stands after @step steps. */
const UsShot *us_reel_seek (UsReel *self, UsProcess *process, guint64 step);

/* Goes to a shot, of the same process, that was seen before. */
const UsShot *us_reel_return_to (UsReel *self, guint64 step, const UsInstruction *instruction);

/* Returns: NULL at the first. */
const UsShot *us_reel_back (UsReel *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsReel, us_reel_free)
