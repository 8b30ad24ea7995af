#include "us-discard.h"

typedef struct
{
  gpointer data;
  GDestroyNotify destroy;
} UsDiscarded;

static __thread GArray *put_off;

void
us_discard (gpointer data, GDestroyNotify destroy)
{
  if (data != NULL && put_off != NULL)
    g_array_append_val (put_off, ((UsDiscarded){ data, destroy }));
  else if (data != NULL)
    destroy (data);
}

void
us_discard_put_off (void)
{
  if (put_off == NULL)
    put_off = g_array_new (FALSE, FALSE, sizeof (UsDiscarded));
}

void
us_discard_catch_up (void)
{
  g_autoptr (GArray) all = g_steal_pointer (&put_off);

  for (guint i = 0; all != NULL && i < all->len; i++)
    g_array_index (all, UsDiscarded, i).destroy (g_array_index (all, UsDiscarded, i).data);
}
