#include "us-stack.h"
#include "us-huge-pages.h"

#include <string.h>

/* Room for a few calls before the first growth. */
#define SPARE_WORDS 16

/* When frames are frozen, a live array shrinks if it is this much larger than four times their
 * size. A deep recursion would otherwise fault its pages in again after each snapshot. */
#define LARGE_WORDS 4096

/* Each thaw brings back twice as many frames as the one before, up to this. */
#define MAX_THAW_COUNT 256

struct _UsChunk
{
  gsize refs;
  gsize size;
  UsCaller below;
  const UsInstruction *top_call;
  UsTerm *top_slots;
  UsTerm words[];
};

/* Releases the live frames, or those of one chunk, from the frame that waits for @call down. */
static void
release_callers (UsTerm *slots, const UsInstruction *call)
{
  while (call != NULL)
    {
      us_slots_release (slots, call->site->kept, NULL);
      call = us_slots_get_header (slots);
      if (call != NULL)
        slots = us_slots_below (slots, call);
    }
}

void
us_chunk_ref (UsChunk *self)
{
  if (self != NULL)
    self->refs++;
}

void
us_chunk_unref (UsChunk *self)
{
  while (self != NULL && --self->refs == 0)
    {
      UsChunk *below = self->below.chunk;

      release_callers (self->top_slots, self->top_call);
      us_heap.live_bytes -= self->size;
      g_free (self);
      self = below;
    }
}

static void
resize (UsStack *self, gsize n_words)
{
  gsize top = self->slots - self->start;
  gsize old_size = (self->end - self->start) * sizeof (UsTerm);

  us_heap.live_bytes += n_words * sizeof (UsTerm) - old_size;
  self->start = us_huge_pages_resize (self->start, old_size, n_words * sizeof (UsTerm));
  self->slots = self->start + top;
  self->end = self->start + n_words;
}

void
us_stack_init (UsStack *self, guint n_slots, const UsCaller *frozen, guint depth)
{
  gsize n_words = (gsize)n_slots + SPARE_WORDS;
  UsTerm *start = us_huge_pages_resize (NULL, 0, n_words * sizeof (UsTerm));

  us_heap.live_bytes += n_words * sizeof (UsTerm);
  start[0] = US_NONE;
  *self = (UsStack){ start + 1, start, start + n_words, depth, .thaw_count = 1 };
  if (frozen != NULL)
    {
      self->frozen = *frozen;
      us_chunk_ref (frozen->chunk);
    }
}

void
us_stack_clear (UsStack *self, const UsOwned *owned)
{
  const UsInstruction *call = us_slots_get_header (self->slots);

  us_slots_release (self->slots, owned, NULL);
  if (call != NULL)
    release_callers (us_slots_below (self->slots, call), call);
  us_chunk_unref (self->frozen.chunk);
  us_heap.live_bytes -= (self->end - self->start) * sizeof (UsTerm);
  us_huge_pages_free (self->start, (self->end - self->start) * sizeof (UsTerm));
}

void
us_stack_grow (UsStack *self, gsize n_slots)
{
  gsize needed = self->slots - self->start + n_slots;

  resize (self, needed + needed / 2);
}

void
us_stack_freeze (UsStack *self, guint n_slots)
{
  const UsInstruction *call = us_slots_get_header (self->slots);

  self->thaw_count = 1;
  if (call == NULL)
    return;

  gsize n_words = self->slots - 1 - self->start;
  gsize size = sizeof (UsChunk) + n_words * sizeof (UsTerm);
  UsChunk *chunk = g_malloc (size);

  us_heap.live_bytes += size;
  *chunk = (UsChunk){ 1, size, self->frozen, call, chunk->words + n_words - call->frame_size };
  memcpy (chunk->words, self->start, n_words * sizeof (UsTerm));
  self->frozen = (UsCaller){ call, chunk->top_slots, chunk };

  memmove (self->start + 1, self->slots, n_slots * sizeof (UsTerm));
  self->slots = self->start + 1;
  if ((gsize)(self->end - self->start) > 4 * n_words + n_slots + LARGE_WORDS)
    resize (self, (gsize)n_slots + SPARE_WORDS);
}

gboolean
us_stack_walk (const UsStack *self, UsCaller *frame)
{
  const UsInstruction *call = us_slots_get_header (frame->slots);
  UsCaller caller = frame->chunk != NULL ? frame->chunk->below : self->frozen;

  if (call != NULL)
    caller = (UsCaller){ call, us_slots_below (frame->slots, call), frame->chunk };
  if (caller.call == NULL)
    return FALSE;
  *frame = caller;
  return TRUE;
}

void
us_stack_thaw (UsStack *self, guint n_slots)
{
  UsCaller top = self->frozen;
  UsCaller rest = top;
  const UsTerm *first = NULL;
  guint widest = n_slots;

  g_assert (top.chunk != NULL);
  for (guint i = 0; i < self->thaw_count && rest.chunk == top.chunk; i++)
    {
      us_slots_ref (rest.slots, rest.call->site->kept);
      widest = MAX (widest, rest.call->site->function->n_slots);
      first = rest.slots - 1;
      if (!us_stack_walk (self, &rest))
        rest = (UsCaller){ NULL };
    }
  g_assert (first != NULL);

  gsize n_words = top.slots + top.call->frame_size - first;

  us_stack_reserve (self, n_words + widest);
  memmove (self->start + n_words, self->start,
           (self->slots + n_slots - self->start) * sizeof (UsTerm));
  memcpy (self->start, first, n_words * sizeof (UsTerm));
  self->start[0] = US_NONE;
  self->start[n_words] = (UsTerm)top.call;
  self->slots += n_words;

  self->frozen = rest;
  self->thaw_count = MIN (self->thaw_count * 2, MAX_THAW_COUNT);
  us_chunk_ref (rest.chunk);
  us_chunk_unref (top.chunk);
}

const UsInstruction *
us_stack_pop (UsStack *self)
{
  if (us_slots_get_header (self->slots) == NULL)
    us_stack_thaw (self, 0);

  const UsInstruction *call = us_slots_get_header (self->slots);

  self->slots = us_slots_below (self->slots, call);
  self->depth--;
  return call;
}
