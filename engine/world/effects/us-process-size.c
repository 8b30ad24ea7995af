#include "us-process-size.h"

#include "us-bits.h"
#include "us-list.h"
#include "us-walk.h"

/* These bound the work of one answer. */
#define MAX_WORDS (1 << 22)
#define MAX_FRAMES 8

#define LARGE_HEAP 833026
#define MAX_HEAP_BINARY 64
#define SHARED_BINARY_WORDS 6

static gint64
count_own_words (UsProcessSize *self, UsTerm term)
{
  if (!us_is_counted (term))
    return 0;
  if (us_is_cons (term))
    return 2;
  if (!us_is_bits (term))
    return (gint64)us_term_count_children (term) + (us_is_tuple (term) ? 1 : 3);
  if (us_binary_size (term) <= MAX_HEAP_BINARY)
    return 2 + (gint64)(us_binary_size (term) + sizeof (UsTerm) - 1) / (gint64)sizeof (UsTerm);
  if (self->binaries != NULL)
    g_array_append_val (self->binaries, term);
  return SHARED_BINARY_WORDS;
}

void
us_process_size_add_term (UsProcessSize *self, UsTerm term)
{
  g_auto (UsWalk) walk;

  us_walk_init (&walk);
  for (; term != US_NONE && self->words < MAX_WORDS; term = us_walk_next (&walk, term))
    self->words += count_own_words (self, term);
}

/* @pairs: (transfer full): [{Name, Value}] */
static void
add_values (UsProcessSize *self, UsTerm pairs)
{
  US_FOR_EACH (pair, pairs)
    us_process_size_add_term (self, us_tuple_get (pair, 1));
  us_term_unref (pairs);
}

void
us_process_size_add_machine (UsProcessSize *self, const UsMachine *machine)
{
  UsFrame frame = us_machine_get_top_frame (machine);
  guint n_frames = 0;

  add_values (self, us_machine_get_dictionary (machine));
  self->words += 2 * (gint64)us_machine_get_depth (machine);
  do
    add_values (self, us_frame_get_bindings (&frame));
  while (++n_frames < MAX_FRAMES && us_machine_get_caller (machine, &frame));
}

/* Heaps grow about as Fibonacci's numbers do, and the large ones by a fifth. */
gint64
us_heap_size_for (gint64 words)
{
  gint64 previous = 12;
  gint64 size = 38;

  while (size < words && size < US_SMALL_MAX / 2)
    {
      gint64 next = size + (size < LARGE_HEAP ? previous + 1 : size / 5);

      previous = size;
      size = next;
    }
  return words <= 12 ? 12 : size;
}
