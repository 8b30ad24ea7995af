#pragma once
#include "us-bytecode.h"

/* A machine's frames. Each is a header, the caller's call instruction, followed by its slots.
 *
 * The newest frames are live, in one array. A snapshot freezes the callers among them into a
 * chunk, which never changes and is shared; they are copied back as the process returns to them.
 * The lowest frame of the live array, and of each chunk, has a NULL header. */
typedef struct _UsChunk UsChunk;

/* A frame that waits for a call. */
typedef struct
{
  const UsInstruction *call; /* NULL if there is no such frame */
  UsTerm *slots;
  UsChunk *chunk; /* NULL if it is live */
} UsCaller;

typedef struct
{
  UsTerm *slots; /* of the top frame */
  UsTerm *start;
  UsTerm *end;
  guint depth;
  guint thaw_count; /* how many frames the next thaw brings back */
  UsCaller frozen;  /* the caller of the lowest live frame; holds a reference to its chunk */
} UsStack;

/* Makes a stack of one frame, above @frozen (transfer none) (nullable). */
void us_stack_init (UsStack *self, guint n_slots, const UsCaller *frozen, guint depth);

/* @owned: of the top frame */
void us_stack_clear (UsStack *self, const UsOwned *owned);

/* These may move the live frames. @n_slots: how many the top frame needs. */
void us_stack_grow (UsStack *self, gsize n_slots);
void us_stack_freeze (UsStack *self, guint n_slots);

/* Makes at least one more frame live. */
void us_stack_thaw (UsStack *self, guint n_slots);

/* Drops the top frame, whose slots are released already. Returns: the call that made it. */
const UsInstruction *us_stack_pop (UsStack *self);

/* Moves @frame to its caller. Its call is ignored. Returns: FALSE if it has none. */
gboolean us_stack_walk (const UsStack *self, UsCaller *frame);

/* Both take NULL. */
void us_chunk_ref (UsChunk *self);
void us_chunk_unref (UsChunk *self);

static inline void
us_stack_reserve (UsStack *self, gsize n_slots)
{
  if (G_UNLIKELY ((gsize)(self->end - self->slots) < n_slots))
    us_stack_grow (self, n_slots);
}

static inline const UsInstruction *
us_slots_get_header (const UsTerm *slots)
{
  return us_untag (slots[-1], 0);
}

/* Returns: the slots of the frame that @call makes above @slots. */
static inline UsTerm *
us_slots_above (UsTerm *slots, const UsInstruction *call)
{
  return slots + call->frame_size + 1;
}

static inline UsTerm *
us_slots_below (UsTerm *slots, const UsInstruction *call)
{
  return slots - call->frame_size - 1;
}

static inline void
us_slots_ref (const UsTerm *slots, const UsOwned *owned)
{
  for (; owned != NULL; owned = owned->next)
    us_term_ref (slots[owned->slot]);
}

/* @until: an end of the list @owned */
static inline void
us_slots_release (const UsTerm *slots, const UsOwned *owned, const UsOwned *until)
{
  for (; owned != until; owned = owned->next)
    us_term_unref (slots[owned->slot]);
}
