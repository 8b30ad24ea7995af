/* On its own node, erts signals an exit to all links, and then to the monitors from the oldest on.
 * So whoever hears of it from a 'DOWN' cannot get a message to a supervisor ahead of its 'EXIT'.
 * The language does not promise that, and a search for delayed deliveries does not rely on it.
 *
 * A link that kills is left free, since its victim dies only when it next handles signals. */
#include "us-path-private.h"
#include "us-variants.h"

/* The signals of a larger exit come in any order, as comparing each two would take too long. */
#define MAX_ORDERED_SIGNALS 32

static gboolean
is_local (UsPath *self, const UsSignal *signal)
{
  return us_world_get_process (self->world, signal->from)->node
         == us_world_get_process (self->world, signal->to)->node;
}

static gboolean
is_trapped (UsPath *self, const UsSignal *link)
{
  const UsProcess *receiver = us_world_get_process (self->world, link->to);

  if (link->delivered != US_NO_EVENT)
    return (us_history_event (self->history, link->delivered)->flags & US_EVENT_POSTS) != 0;
  return receiver->trap_exit.value != US_NONE;
}

static gboolean
is_ahead (UsPath *self, const UsSignal *other, const UsSignal *down)
{
  guint32 earlier;
  guint32 later;

  if (other->to == down->to || !is_local (self, other))
    return FALSE;
  if (other->kind != US_SIGNAL_DOWN)
    return other->kind == US_SIGNAL_LINK_EXIT && is_trapped (self, other);
  earlier = us_path_find_point (self, us_world_find_monitor (self->world, other));
  later = us_path_find_point (self, us_world_find_monitor (self->world, down));
  return earlier != US_NO_POINT && later != US_NO_POINT && us_path_precedes (self, earlier, later);
}

void
us_path_list_signals_ahead (UsPath *self, guint32 signal, UsIds *ahead)
{
  UsWorld *world = self->world;
  const UsSignal *down = us_world_get_signal (world, signal);
  guint32 first;
  guint32 end;

  if (down->kind != US_SIGNAL_DOWN || self->search->delayed_delivery
      || down->origin != us_world_get_process (world, down->from)->pid || !is_local (self, down))
    return;
  first = end = us_world_find_sent_signal (world, down->sent);
  while (end < us_world_get_n_signals (world)
         && us_world_get_signal (world, end)->sent == down->sent)
    if (++end - first > MAX_ORDERED_SIGNALS)
      return;
  for (guint32 i = first; i < end; i++)
    if (is_ahead (self, us_world_get_signal (world, i), down))
      us_ids_append (ahead, i);
  if (ahead->length > 0)
    self->assumptions |= US_ASSUMES_INSTANT_DELIVERY;
}

gboolean
us_path_is_signal_behind (UsPath *self, guint32 signal)
{
  g_auto (UsIds) ahead = { 0 };

  us_path_list_signals_ahead (self, signal, &ahead);
  for (guint32 i = 0; i < ahead.length; i++)
    if (us_world_get_signal (self->world, ahead.items[i])->delivered == US_NO_EVENT)
      return TRUE;
  return FALSE;
}
