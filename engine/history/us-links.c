#include "us-links.h"
#include "us-huge-pages.h"

UsLinks *
us_links_new (void)
{
  UsLinks *self = g_new (UsLinks, 1);

  *self = (UsLinks){ .n_links = 1, .link_capacity = 64, .n_versions = 1, .version_capacity = 64 };
  self->links = g_new0 (UsLink, self->link_capacity);
  self->versions = g_new0 (UsVersion, self->version_capacity);
  return self;
}

void
us_links_free (UsLinks *self)
{
  for (guint32 i = 1; i < self->n_versions; i++)
    us_term_unref (self->versions[i].swapped);
  us_huge_pages_free (self->links, self->link_capacity * sizeof (UsLink));
  us_huge_pages_free (self->versions, self->version_capacity * sizeof (UsVersion));
  g_free (self);
}

static gpointer
double_array (gpointer items, guint32 *capacity, gsize item_size)
{
  gsize old_size = *capacity * item_size;

  *capacity *= 2;
  return us_huge_pages_resize (items, old_size, 2 * old_size);
}

static inline guint32
add_link (UsLinks *self, UsEventId owner, UsEventId event, guint32 version)
{
  guint32 index = self->free_link;

  if (index != 0)
    self->free_link = self->links[index].next_of_event;
  else
    {
      if (self->n_links == self->link_capacity)
        self->links = double_array (self->links, &self->link_capacity, sizeof (UsLink));
      index = self->n_links++;
    }
  self->links[index] = (UsLink){ event, version, self->of_event[owner] };
  self->of_event[owner] = index;
  return index;
}

static void
free_link (UsLinks *self, guint32 *place)
{
  guint32 index = *place;

  *place = self->links[index].next_of_event;
  self->links[index].next_of_event = self->free_link;
  self->free_link = index;
}

/* The place that holds the version after @version; after none comes the cell's first. */
static guint32 *
place_after (UsLinks *self, UsCell *cell, guint32 version)
{
  return version != 0 ? &self->versions[version].next : &cell->first;
}

static guint32
version_after (const UsLinks *self, const UsCell *cell, guint32 version)
{
  return version != 0 ? self->versions[version].next : cell->first;
}

static guint32
append_version (UsLinks *self, UsCell *cell, UsAccessMode mode)
{
  guint32 index = self->free_version;

  g_assert (version_after (self, cell, cell->current) == 0);
  if (index != 0)
    self->free_version = self->versions[index].next;
  else
    {
      if (self->n_versions == self->version_capacity)
        self->versions = double_array (self->versions, &self->version_capacity, sizeof (UsVersion));
      index = self->n_versions++;
    }
  self->versions[index] = (UsVersion){ .cell = cell, .previous = cell->current, .mode = mode };
  *place_after (self, cell, cell->current) = index;
  return index;
}

/* The version that a new access joins, or 0 if it starts one. */
static guint32
find_version_to_join (const UsLinks *self, const UsCell *cell, UsAccessMode mode)
{
  const UsVersion *current = &self->versions[cell->current];
  guint32 next = version_after (self, cell, cell->current);

  if (cell->current != 0 && !us_access_conflicts (current->mode, mode))
    return cell->current;
  if (next != 0 && !us_access_conflicts (self->versions[next].mode, mode))
    return next;
  return 0;
}

static void
list_future_events (const UsHistory *history, guint32 version, UsIds *ids)
{
  const UsLinks *self = history->links;

  if (self->versions[version].n_done == self->versions[version].n_links)
    return;
  for (guint32 i = self->versions[version].first_link; i != 0; i = self->links[i].next_of_version)
    if (!us_event_is_done (&history->events[self->links[i].event]))
      us_ids_append (ids, self->links[i].event);
}

void
us_history_list_conflicts (UsHistory *self, const UsCell *cell, UsAccessMode mode, UsIds *ids)
{
  guint32 joined = find_version_to_join (self->links, cell, mode);

  /* Later versions follow from these. */
  if (joined != cell->current)
    list_future_events (self, cell->current, ids);
  list_future_events (self, version_after (self->links, cell, joined != 0 ? joined : cell->current),
                      ids);
}

void
us_history_add_access (UsHistory *self, UsEventId id, UsCell *cell, UsAccessMode mode, UsTerm value)
{
  UsLinks *links = self->links;
  guint32 index = find_version_to_join (links, cell, mode);
  UsVersion *version;
  guint32 link;

  if (index == 0)
    index = append_version (links, cell, mode);
  link = add_link (links, id, id, index);
  version = &links->versions[index];
  links->links[link].next_of_version = version->first_link;
  if (version->first_link != 0)
    links->links[version->first_link].previous_of_version = link;
  version->first_link = link;
  version->n_links++;
  version->n_done++;
  cell->current = index;
  if (mode == US_ACCESS_WRITE)
    version->swapped = us_cell_exchange (cell, value);
}

void
us_history_add_edge (UsHistory *self, UsEventId cause, UsEventId effect)
{
  /* Only the two halves of a joint event name a later one. */
  g_assert (cause < effect || cause == effect + 1);
  add_link (self->links, effect, cause, US_LINK_CAUSE);
  add_link (self->links, cause, effect, US_LINK_CONSEQUENCE);
}

static void
move_accesses (UsLinks *self, UsEventId id, int change)
{
  for (guint32 i = self->of_event[id]; i != 0; i = self->links[i].next_of_event)
    {
      UsVersion *version;

      if (us_link_is_edge (&self->links[i]))
        continue;
      version = &self->versions[self->links[i].version];
      version->n_done += change;
      version->cell->current = version->n_done > 0 ? self->links[i].version : version->previous;
      if (version->mode == US_ACCESS_WRITE)
        version->swapped = us_cell_exchange (version->cell, version->swapped);
    }
}

void
us_links_undo (UsLinks *self, UsEventId id)
{
  move_accesses (self, id, -1);
}

void
us_links_redo (UsLinks *self, UsEventId id)
{
  move_accesses (self, id, 1);
}

static void
leave_version (UsLinks *self, const UsLink *link)
{
  UsVersion *version = &self->versions[link->version];

  if (link->previous_of_version != 0)
    self->links[link->previous_of_version].next_of_version = link->next_of_version;
  else
    version->first_link = link->next_of_version;
  if (link->next_of_version != 0)
    self->links[link->next_of_version].previous_of_version = link->previous_of_version;
  if (--version->n_links > 0)
    return;

  /* Later versions were consequences, and went first. */
  g_assert (version->next == 0);
  *place_after (self, version->cell, version->previous) = 0;
  us_term_clear (&version->swapped);
  version->next = self->free_version;
  self->free_version = link->version;
  us_cell_release_if_unused (version->cell);
}

static void
remove_other_end (UsHistory *history, UsEventId id, const UsLink *end)
{
  UsLinks *self = history->links;
  guint32 wanted = end->version == US_LINK_CAUSE ? US_LINK_CONSEQUENCE : US_LINK_CAUSE;
  guint32 *place = &self->of_event[end->event];

  while (self->links[*place].event != id || self->links[*place].version != wanted)
    place = &self->links[*place].next_of_event;
  free_link (self, place);
}

void
us_links_drop (UsHistory *history, UsEventId id)
{
  UsLinks *self = history->links;
  guint32 *first = &self->of_event[id];

  while (*first != 0)
    {
      if (us_link_is_edge (&self->links[*first]))
        remove_other_end (history, id, &self->links[*first]);
      else
        leave_version (self, &self->links[*first]);
      free_link (self, first);
    }
}

/* A write holds the value on the far side of it from the cut. The value on its near side is held by
 * the next write towards the cut, or else is the cell's own. */
static UsTerm
find_near_value (const UsLinks *self, const UsVersion *write)
{
  gboolean done = write->n_done > 0;

  for (guint32 i = done ? write->next : write->previous;
       i != 0 && (self->versions[i].n_done > 0) == done;
       i = done ? self->versions[i].next : self->versions[i].previous)
    if (self->versions[i].mode == US_ACCESS_WRITE)
      return self->versions[i].swapped;
  return write->cell->value;
}

static void
report_access (const UsLinks *self, const UsLink *link, UsAccessFunc func, gpointer data)
{
  const UsVersion *version = &self->versions[link->version];
  UsTerm near = version->mode == US_ACCESS_WRITE ? find_near_value (self, version) : US_NONE;

  if (version->n_done > 0)
    func (link->event, version->cell, version->mode, version->swapped, near, data);
  else
    func (link->event, version->cell, version->mode, near, version->swapped, data);
}

void
us_history_foreach_access (UsHistory *self, UsEventId id, UsAccessFunc func, gpointer data)
{
  const UsLinks *links = self->links;

  for (guint32 i = links->of_event[id]; i != 0; i = links->links[i].next_of_event)
    if (!us_link_is_edge (&links->links[i]))
      report_access (links, &links->links[i], func, data);
}

void
us_history_foreach_access_to (UsHistory *self, const UsCell *cell, UsAccessFunc func, gpointer data)
{
  const UsLinks *links = self->links;

  for (guint32 version = cell->first; version != 0; version = links->versions[version].next)
    {
      guint32 i = links->versions[version].first_link;

      while (links->links[i].next_of_version != 0)
        i = links->links[i].next_of_version;
      for (; i != 0; i = links->links[i].previous_of_version)
        report_access (links, &links->links[i], func, data);
    }
}

gboolean
us_history_has_written_part (UsHistory *self, const UsCell *cell)
{
  for (guint32 i = cell->current; i != 0; i = self->links->versions[i].previous)
    if (self->links->versions[i].mode == US_ACCESS_WRITE_PART)
      return TRUE;
  return FALSE;
}

UsTerm
us_history_get_first_written (UsHistory *self, const UsCell *cell)
{
  const UsVersion *versions = self->links->versions;

  for (guint32 i = cell->first; i != 0; i = versions[i].next)
    if (versions[i].mode == US_ACCESS_WRITE)
      return versions[i].n_done > 0 ? find_near_value (self->links, &versions[i])
                                    : versions[i].swapped;
  return US_NONE;
}

UsTerm
us_history_get_first_value (UsHistory *self, const UsCell *cell)
{
  const UsVersion *versions = self->links->versions;

  for (guint32 i = cell->first; i != 0 && versions[i].n_done > 0; i = versions[i].next)
    if (versions[i].mode == US_ACCESS_WRITE)
      return versions[i].swapped;
  return cell->value;
}
