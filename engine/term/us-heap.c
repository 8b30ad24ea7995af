/* Where terms live. Small ones are cut from slabs and reused through free lists. */
#include "us-bits.h"
#include "us-huge-pages.h"
#include "us-map.h"
#include "us-meter.h"
#include "us-number.h"

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define POOLING FALSE
#else
#define POOLING TRUE
#endif

/* Slabs double from this size to that of a huge page, so a small run stays small. */
#define FIRST_SLAB_BYTES ((gsize)256 << 10)
#define WORDS_OF(type) (sizeof (type) / sizeof (UsTerm))

_Thread_local UsHeap us_heap;
_Thread_local UsMeter us_meter;

typedef struct _Slab
{
  struct _Slab *previous;
  gsize size;
  UsTerm words[];
} Slab;

static _Thread_local UsTerm *slab_next;
static _Thread_local gsize slab_words_left;

/* Runs as a thread ends. Terms that it left alive keep their slabs. */
static void
free_slabs (gpointer latest)
{
  if (us_heap.live_bytes > 0)
    return;
  for (Slab *slab = latest, *previous; slab != NULL; slab = previous)
    {
      previous = slab->previous;
      us_huge_pages_free (slab, slab->size);
    }
  us_heap = (UsHeap){ 0 };
  slab_words_left = 0;
}

static GPrivate thread_slabs = G_PRIVATE_INIT (free_slabs);

static void
add_slab (void)
{
  Slab *previous = g_private_get (&thread_slabs);
  gsize size = previous != NULL ? MIN (2 * previous->size, US_HUGE_PAGE_BYTES) : FIRST_SLAB_BYTES;
  Slab *slab = us_huge_pages_resize (NULL, 0, size);

  *slab = (Slab){ previous, size };
  g_private_set (&thread_slabs, slab);
  slab_next = slab->words;
  slab_words_left = (size - sizeof (Slab)) / sizeof (UsTerm);
}

static inline gboolean
is_pooled (gsize words)
{
  return POOLING && words <= US_HEAP_MAX_POOLED_WORDS;
}

gpointer
us_heap_alloc_fresh (gsize words)
{
  if (!is_pooled (words))
    {
      us_meter_count_bytes (words * sizeof (UsTerm));
      return g_new (UsTerm, words);
    }

  if (slab_words_left < words)
    add_slab ();
  slab_next += words;
  slab_words_left -= words;
  return slab_next - words;
}

gpointer
us_heap_try_alloc (gsize words)
{
  if (is_pooled (words))
    return us_heap_alloc (words);

  gsize size = words * sizeof (UsTerm);
  UsTerm *memory = us_meter_allows (size) ? g_try_malloc (size) : NULL;

  if (memory == NULL)
    {
      us_meter.refused = us_meter.ceiling > 0;
      return NULL;
    }
  us_meter_count_bytes (size);
  us_heap.live_bytes += size;
  return memory;
}

static inline void
heap_free (gpointer memory, gsize words)
{
  us_heap.live_bytes -= words * sizeof (UsTerm);
  if (is_pooled (words))
    {
      *(gpointer *)memory = us_heap.free_cells[words];
      us_heap.free_cells[words] = memory;
    }
  else
    g_free (memory);
}

void
us_heap_free (gpointer memory, gsize words)
{
  heap_free (memory, words);
}

/* The terms that a term owns end at its last word. */
typedef struct
{
  gsize words;
  gsize n_children;
  gsize gap; /* the words between one and the next */
} Layout;

static inline Layout
layout_of (UsTerm term)
{
  if (us_is_cons (term))
    return (Layout){ WORDS_OF (UsCons), 2 };

  gsize size = us_box_size (term);

  switch (us_box_kind (term))
    {
    case US_BOX_TUPLE:
    case US_BOX_NATIVE_RECORD:
      return (Layout){ WORDS_OF (UsTuple) + size, size };
    case US_BOX_FLOAT:
      return (Layout){ WORDS_OF (UsFloat), 0 };
    case US_BOX_BIG:
      return (Layout){ WORDS_OF (UsBig) + size, 0 };
    case US_BOX_REFERENCE:
      return (Layout){ WORDS_OF (UsReference), 0 };
    case US_BOX_FUN:
      return (Layout){ WORDS_OF (UsFun) + size, size };
    case US_BOX_MAP:
      if (((UsMap *)us_unbox (term))->height > 0)
        return (Layout){ WORDS_OF (UsMap) + 2 * size, size, 1 };
      return (Layout){ WORDS_OF (UsMap) + 2 * size, 2 * size };
    case US_BOX_BITS:
      return (Layout){ WORDS_OF (UsBits), 1 };
    case US_BOX_BUFFER:
    default:
      size = ((UsBuffer *)us_unbox (term))->capacity / sizeof (UsTerm);
      return (Layout){ WORDS_OF (UsBuffer) + size, 0 };
    }
}

static inline UsTerm *
children_of (UsTerm term, Layout layout)
{
  return (UsTerm *)us_box (term) + layout.words - layout.n_children * (1 + layout.gap) + layout.gap;
}

/* Returns: whether that was the last reference. */
static inline gboolean
release (UsTerm term)
{
  return us_is_counted (term) && --us_box (term)->refs == 0;
}

/* Frees @dead, or chains it on @pending through the place of its first child. So freeing needs no
 * memory and no recursion. Returns: the new chain. */
G_ALWAYS_INLINE static inline UsTerm
bury (UsTerm dead, UsTerm pending)
{
  do
    {
      if (us_is_cons (dead)
          && !(us_is_counted (us_head (dead)) && us_box (us_head (dead))->refs == 1))
        {
          UsCons *cell = us_cons_cell (dead);

          release (cell->head);
          dead = cell->tail;
          heap_free (cell, WORDS_OF (UsCons));
          continue;
        }

      Layout layout = layout_of (dead);

      if (layout.n_children == 0)
        {
          heap_free (us_box (dead), layout.words);
          break;
        }

      UsTerm *link = children_of (dead, layout);
      UsTerm first = *link;

      *link = pending;
      pending = dead;
      dead = first;
    }
  while (release (dead));
  return pending;
}

/* Out of line, so that the loop over the children that live on is tight. */
G_NO_INLINE static UsTerm
bury_child (UsTerm dead, UsTerm pending)
{
  return bury (dead, pending);
}

G_NO_INLINE static void
free_pending (UsTerm pending)
{
  while (pending != US_NONE)
    {
      UsTerm dead = pending;
      Layout layout = layout_of (dead);
      const UsTerm *child = children_of (dead, layout);
      const UsTerm *end = (UsTerm *)us_box (dead) + layout.words;

      pending = *child;
      while ((child += 1 + layout.gap) < end)
        if (G_UNLIKELY (release (*child)))
          pending = bury_child (*child, pending);
      heap_free (us_box (dead), layout.words);
    }
}

void
us_term_destroy (UsTerm term)
{
  UsTerm pending = bury (term, US_NONE);

  if (pending != US_NONE)
    free_pending (pending);
}
