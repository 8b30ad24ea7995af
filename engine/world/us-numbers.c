#include "us-numbers.h"

/* A page holds each index plus one, so that a new one is empty. */
#define PAGE_SIZE 1024

static guint
get_range (guint32 number)
{
  return number >= US_SYSTEM_BASE;
}

static guint
get_page (guint32 number)
{
  return (number - get_range (number) * US_SYSTEM_BASE) / PAGE_SIZE;
}

static guint32 *
find_slot (const UsNumbers *self, guint32 number)
{
  const GPtrArray *pages = self->pages[get_range (number)];
  guint32 *page = get_page (number) < pages->len ? pages->pdata[get_page (number)] : NULL;

  return page != NULL ? &page[number % PAGE_SIZE] : NULL;
}

void
us_numbers_init (UsNumbers *self)
{
  for (guint range = 0; range < 2; range++)
    {
      self->next[range] = range * US_SYSTEM_BASE;
      self->pages[range] = g_ptr_array_new_with_free_func (g_free);
    }
}

void
us_numbers_clear (UsNumbers *self)
{
  g_ptr_array_unref (self->pages[0]);
  g_ptr_array_unref (self->pages[1]);
}

guint32
us_numbers_find (const UsNumbers *self, guint32 number)
{
  const guint32 *slot = find_slot (self, number);

  return slot != NULL ? *slot - 1 : US_NO_INDEX;
}

void
us_numbers_add (UsNumbers *self, guint32 number, guint32 index)
{
  guint range = get_range (number);
  guint32 *slot = find_slot (self, number);

  if (G_UNLIKELY (slot == NULL))
    {
      GPtrArray *pages = self->pages[range];
      guint32 *page = g_new0 (guint32, PAGE_SIZE);

      g_ptr_array_set_size (pages, (int)MAX (pages->len, get_page (number) + 1));
      pages->pdata[get_page (number)] = page;
      slot = &page[number % PAGE_SIZE];
    }
  *slot = index + 1;
  self->next[range] = MAX (self->next[range], number + 1);
}

void
us_numbers_remove (UsNumbers *self, guint32 number, gboolean reuse)
{
  guint32 *slot = find_slot (self, number);

  if (slot != NULL)
    *slot = 0;
  if (reuse && self->next[get_range (number)] == number + 1)
    self->next[get_range (number)] = number;
}
