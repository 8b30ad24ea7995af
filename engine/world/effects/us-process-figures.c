/* The sizes and work that process_info reports: estimates from the frames, the data and the steps.
 */
#include "us-bits.h"
#include "us-effects.h"
#include "us-legacy.h"
#include "us-list.h"
#include "us-map.h"
#include "us-process-info.h"
#include "us-process-size.h"

/* As on the BEAM, about. */
#define STEPS_PER_REDUCTION 2
#define PROCESS_WORDS 103
#define MESSAGE_WORDS 4

static gboolean
has_fixed_sizes (UsAction *action)
{
  return us_legacy_applies (action->world->code, US_LEGACY_FIXED_PROCESS_SIZES);
}

static UsTerm
get_stack_size (UsAction *action, UsProcess *process)
{
  return us_small (us_machine_get_depth (us_action_inspect (action, process)));
}

static UsTerm
get_reductions (UsAction *action, UsProcess *process)
{
  us_action_inspect (action, process);
  return us_small (
      process->track.n_done
      + (has_fixed_sizes (action) ? 0 : (gint64)process->track.step / STEPS_PER_REDUCTION + 1));
}

/* @binaries: (nullable) */
static gint64
count_words (UsAction *action, UsProcess *process, GArray *binaries)
{
  UsProcessSize size = { 0, binaries };
  guint32 length;
  const UsEventId *postings;

  us_process_size_add_machine (&size, us_action_inspect (action, process));
  postings = us_action_read_mailbox (action, process, &length);
  size.words += (gint64)length * MESSAGE_WORDS;
  for (guint32 i = 0; i < length; i++)
    us_process_size_add_term (&size, us_world_event (action->world, postings[i])->value);
  return size.words;
}

static UsTerm
get_heap_size (UsAction *action, UsProcess *process)
{
  UsTerm least = us_action_read_flag (action, process, US_ATOM ("min_heap_size"));

  if (has_fixed_sizes (action))
    return least;
  return us_small (
      us_heap_size_for (MAX (count_words (action, process, NULL), us_small_value (least))));
}

static UsTerm
get_memory (UsAction *action, UsProcess *process)
{
  gint64 words = us_small_value (get_heap_size (action, process))
                 + (has_fixed_sizes (action) ? 0 : PROCESS_WORDS);
  gint64 word_size = sizeof (UsTerm);

  return us_small (MIN (words, US_SMALL_MAX / word_size) * word_size);
}

static UsTerm
get_binaries (UsAction *action, UsProcess *process)
{
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (UsTerm));
  g_auto (UsTerm) seen = us_map_new (0, NULL);
  UsListBuilder items = { 0 };

  count_words (action, process, found);
  for (guint i = 0; i < found->len; i++)
    {
      UsTerm binary = g_array_index (found, UsTerm, i);

      if (us_map_get (seen, binary) != US_NONE)
        continue;
      us_term_replace (&seen, us_map_put (seen, binary, US_TRUE));
      us_list_builder_add (&items, US_TUPLE (US_SMALL (us_map_size (seen)),
                                             US_SMALL (us_binary_size (binary)), us_small (1)));
    }
  return us_list_builder_end (&items, US_NIL);
}

static UsTerm
get_catch_level (UsAction *action, UsProcess *process)
{
  const UsMachine *machine = us_action_inspect (action, process);
  UsFrame frame = us_machine_get_top_frame (machine);
  gint64 level = 0;

  do
    level += frame.site->handler != NULL;
  while (us_machine_get_caller (machine, &frame));
  return us_small (level);
}

static UsTerm
get_garbage_collection_info (UsAction *action, UsProcess *process)
{
  UsTerm binary_room = us_action_read_flag (action, process, US_ATOM ("min_bin_vheap_size"));
  const UsTerm items[][2] = {
    { US_ATOM ("old_heap_block_size"), us_small (0) },
    { US_ATOM ("heap_block_size"), get_heap_size (action, process) },
    { US_ATOM ("mbuf_size"), us_small (0) },
    { US_ATOM ("recent_size"), us_small (0) },
    { US_ATOM ("stack_size"), get_stack_size (action, process) },
    { US_ATOM ("old_heap_size"), us_small (0) },
    { US_ATOM ("heap_size"), us_small (count_words (action, process, NULL)) },
    { US_ATOM ("bin_vheap_size"), us_small (0) },
    { US_ATOM ("bin_vheap_block_size"), binary_room },
    { US_ATOM ("bin_old_vheap_size"), us_small (0) },
    { US_ATOM ("bin_old_vheap_block_size"), binary_room },
  };
  UsListBuilder pairs = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (items); i++)
    us_list_builder_add (&pairs, US_TUPLE (items[i][0], items[i][1]));
  return us_list_builder_end (&pairs, US_NIL);
}

static UsTerm
get_garbage_collection (UsAction *action, UsProcess *process)
{
  const UsTerm flags[] = { US_ATOM ("max_heap_size"), US_ATOM ("min_bin_vheap_size"),
                           US_ATOM ("min_heap_size"), US_ATOM ("fullsweep_after") };
  UsListBuilder items = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (flags); i++)
    us_list_builder_add (&items,
                         US_TUPLE (flags[i], us_action_read_flag (action, process, flags[i])));
  us_list_builder_add (&items, US_TUPLE (US_ATOM ("minor_gcs"), us_small (0)));
  return us_list_builder_end (&items, US_NIL);
}

static const struct
{
  const char *name;
  UsItemFunc get;
} figures[] = {
  { "stack_size", get_stack_size },
  { "reductions", get_reductions },
  { "heap_size", get_heap_size },
  { "total_heap_size", get_heap_size },
  { "memory", get_memory },
  { "garbage_collection", get_garbage_collection },
  { "binary", get_binaries },
  { "catchlevel", get_catch_level },
  { "garbage_collection_info", get_garbage_collection_info },
};

UsItemFunc
us_find_figure (UsTerm item)
{
  for (gsize i = 0; us_is_atom (item) && i < G_N_ELEMENTS (figures); i++)
    if (g_str_equal (figures[i].name, us_atom_name (item)))
      return figures[i].get;
  return NULL;
}
