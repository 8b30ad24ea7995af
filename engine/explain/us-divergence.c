#include "us-divergence.h"

#include "us-events.h"
#include "us-hasher.h"
#include "us-print.h"

#define MAX_COMPARED_TEXT 10000

typedef struct
{
  UsWorld *worlds[2];
  GPtrArray *pairs;     /* of UsProcess: one of the left, then its twin */
  guint32 *twins;       /* by left track: one more than the right one */
  guint32 *n_common[2]; /* by track: how many of its events both runs have */
  UsHasher *hasher;     /* many events may hold one large term, which is then walked once */
  gboolean renumbered;
} Comparison;

static void
add_pair (Comparison *self, UsProcess *left, UsProcess *right)
{
  g_ptr_array_add (self->pairs, left);
  g_ptr_array_add (self->pairs, right);
  self->twins[left->index] = right->index + 1;
  self->renumbered |= left->number != right->number;
}

static UsEventId
get_nth (const UsProcess *process, guint32 position)
{
  const UsIds *events = &process->track.events;

  return position < events->length ? events->items[position] : US_NO_EVENT;
}

static UsProcess *
find_next_child (UsWorld *world, const UsProcess *parent, guint32 *position)
{
  for (UsEventId id; (id = get_nth (parent, (*position)++)) != US_NO_EVENT;)
    if (us_event_get (world, id)->flags & US_EVENT_SPAWNS)
      return us_event_get_target (world, us_event_get (world, id));
  return NULL;
}

static void
pair_processes (Comparison *self)
{
  add_pair (self, us_world_get_entry (self->worlds[0]), us_world_get_entry (self->worlds[1]));
  for (guint i = 0; i < self->pairs->len; i += 2)
    for (guint32 positions[2] = { 0 };;)
      {
        UsProcess *left = find_next_child (self->worlds[0], self->pairs->pdata[i], &positions[0]);
        UsProcess *right =
            find_next_child (self->worlds[1], self->pairs->pdata[i + 1], &positions[1]);

        if (left == NULL || right == NULL)
          break;
        add_pair (self, left, right);
      }
}

static char *
describe_without_numbers (UsTerm term)
{
  g_autofree char *text = us_term_describe (term, MAX_COMPARED_TEXT);
  g_auto (GStrv) parts = g_regex_split_simple ("<[0-9.]+>", text, 0, 0);

  return g_strjoinv ("<>", parts);
}

static gboolean
is_same_term (const Comparison *self, UsTerm left, UsTerm right)
{
  g_autofree char *left_text = NULL;
  g_autofree char *right_text = NULL;

  if (left == US_NONE || right == US_NONE)
    return left == right;
  if (us_hasher_hash_term (self->hasher, left) == us_hasher_hash_term (self->hasher, right))
    return TRUE;
  if (!self->renumbered)
    return FALSE;
  left_text = describe_without_numbers (left);
  right_text = describe_without_numbers (right);
  return g_str_equal (left_text, right_text);
}

static gboolean
has_same_sender (const Comparison *self, const UsEvent *left, const UsEvent *right)
{
  const UsProcess *a = us_world_get_sender (self->worlds[0], left->peer);
  const UsProcess *b = us_world_get_sender (self->worlds[1], right->peer);

  if (a == NULL || b == NULL || self->twins[a->index] == 0)
    return (a == NULL) == (b == NULL);
  return self->twins[a->index] == b->index + 1;
}

static gboolean
is_same_event (const Comparison *self, const UsEventId *ids)
{
  const UsEvent *left = us_event_get (self->worlds[0], ids[0]);
  const UsEvent *right = us_event_get (self->worlds[1], ids[1]);

  return left->kind == right->kind && left->site == right->site
         && is_same_term (self, left->value, right->value)
         && is_same_term (self, us_event_get_term (left), us_event_get_term (right))
         && (!(left->flags & US_EVENT_TAKES) || has_same_sender (self, left, right));
}

static void
compare_pair (Comparison *self, UsProcess *left, UsProcess *right, GArray *divergences)
{
  UsDivergence divergence = { { left, right } };
  guint32 position = 0;

  for (;; position++)
    {
      divergence.events[0] = get_nth (left, position);
      divergence.events[1] = get_nth (right, position);
      if (divergence.events[0] == US_NO_EVENT || divergence.events[1] == US_NO_EVENT
          || !is_same_event (self, divergence.events))
        break;
    }
  self->n_common[0][left->index] = self->n_common[1][right->index] = position;
  if (divergence.events[0] != US_NO_EVENT || divergence.events[1] != US_NO_EVENT)
    g_array_append_val (divergences, divergence);
}

/* A message that only one of the runs has came of an earlier divergence. */
static gboolean
is_inherited (const Comparison *self, guint side, UsEventId id)
{
  UsWorld *world = self->worlds[side];
  const UsEvent *send;

  if (id == US_NO_EVENT)
    return TRUE;
  if (!(us_event_get (world, id)->flags & US_EVENT_TAKES))
    return FALSE;
  send = us_event_get (world, us_world_get_sending (world, us_event_get (world, id)->peer));
  return send->track != US_NO_TRACK && send->position >= self->n_common[side][send->track];
}

static int
compare_divergences (gconstpointer a, gconstpointer b)
{
  const UsDivergence *first = a;
  const UsDivergence *second = b;

  if (first->is_inherited != second->is_inherited)
    return first->is_inherited - second->is_inherited;
  return (first->events[0] > second->events[0]) - (first->events[0] < second->events[0]);
}

GArray *
us_worlds_find_divergences (UsWorld *left, UsWorld *right)
{
  g_autoptr (GPtrArray) pairs = g_ptr_array_new ();
  g_autofree guint32 *twins = g_new0 (guint32, us_world_get_n_processes (left));
  g_autofree guint32 *left_common = g_new0 (guint32, us_world_get_n_processes (left));
  g_autofree guint32 *right_common = g_new0 (guint32, us_world_get_n_processes (right));
  g_autoptr (UsHasher) hasher = us_hasher_new ();
  Comparison self = { { left, right }, pairs, twins, { left_common, right_common }, hasher };
  GArray *divergences = g_array_new (FALSE, FALSE, sizeof (UsDivergence));

  pair_processes (&self);
  for (guint i = 0; i < pairs->len; i += 2)
    compare_pair (&self, pairs->pdata[i], pairs->pdata[i + 1], divergences);
  for (guint i = 0; i < divergences->len; i++)
    {
      UsDivergence *divergence = &g_array_index (divergences, UsDivergence, i);

      divergence->is_inherited = is_inherited (&self, 0, divergence->events[0])
                                 || is_inherited (&self, 1, divergence->events[1]);
    }
  g_array_sort (divergences, compare_divergences);
  return divergences;
}
