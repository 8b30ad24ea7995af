#pragma once
#include "us-history.h"

/* Private to history: the causes that are not written in an event's own record.
 *
 * A cell's accesses form a chain of versions. A version is one write, or a group of accesses that
 * commute. Each access depends on all of the version before its own, so the done versions are a
 * prefix of the chain, of which only the last may be partly done. Index 0 is "none" throughout. */

typedef struct
{
  UsCell *cell;
  UsTerm swapped; /* of a write, owned: the old value while it is done, else the new one */
  guint32 previous;
  guint32 next; /* also chains the free ones */
  guint32 first_link;
  guint32 n_links;
  guint32 n_done;
  guint32 mode : 2;  /* UsAccessMode */
  guint32 walk : 30; /* the last walk of the graph that took in all its events */
} UsVersion;

/* In place of a version, for the two ends of an edge. */
#define US_LINK_CAUSE G_MAXUINT32
#define US_LINK_CONSEQUENCE (G_MAXUINT32 - 1)

typedef struct
{
  UsEventId event; /* that made the access; for an edge, the one at the other end */
  guint32 version;
  guint32 next_of_event; /* also chains the free ones */
  guint32 next_of_version;
  guint32 previous_of_version;
} UsLink;

typedef struct _UsLinks
{
  guint32 *of_event; /* by id: its first link. It is not in the event, as messages have none */
  UsLink *links;
  guint32 n_links, link_capacity, free_link;
  UsVersion *versions;
  guint32 n_versions, version_capacity, free_version;
  guint32 walk;
} UsLinks;

UsLinks *us_links_new (void);
void us_links_free (UsLinks *self);

/* The cells' side of undoing, redoing and dropping an event that has links. */
void us_links_undo (UsLinks *self, UsEventId id);
void us_links_redo (UsLinks *self, UsEventId id);
void us_links_drop (UsHistory *history, UsEventId id);

static inline gboolean
us_link_is_edge (const UsLink *self)
{
  return self->version >= US_LINK_CONSEQUENCE;
}
