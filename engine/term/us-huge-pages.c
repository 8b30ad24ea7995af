#include "us-huge-pages.h"

#include <string.h>
#include <sys/mman.h>

/* The system aligns a mapping for huge pages if its size is a multiple of theirs. */
static gsize
round_up (gsize size)
{
  return (size + US_HUGE_PAGE_BYTES - 1) / US_HUGE_PAGE_BYTES * US_HUGE_PAGE_BYTES;
}

gpointer
us_huge_pages_resize (gpointer memory, gsize old_size, gsize size)
{
  gboolean is_mapped = old_size >= US_HUGE_PAGE_BYTES;
  gpointer grown;

  if (size < US_HUGE_PAGE_BYTES && !is_mapped)
    return g_realloc (memory, size);
  if (size < US_HUGE_PAGE_BYTES)
    {
      gpointer shrunk = g_memdup2 (memory, size);

      us_huge_pages_free (memory, old_size);
      return shrunk;
    }

  grown = is_mapped ? mremap (memory, round_up (old_size), round_up (size), MREMAP_MAYMOVE)
                    : mmap (NULL, round_up (size), PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (grown == MAP_FAILED)
    g_error ("failed to allocate %" G_GSIZE_FORMAT " bytes", size);
  madvise (grown, round_up (size), MADV_HUGEPAGE);
  if (!is_mapped && memory != NULL)
    {
      memcpy (grown, memory, old_size);
      g_free (memory);
    }
  return grown;
}

gpointer
us_huge_pages_grow0 (gpointer memory, gsize old_size, gsize size)
{
  char *grown = us_huge_pages_resize (memory, old_size, size);

  if (size < US_HUGE_PAGE_BYTES)
    memset (grown + old_size, 0, size - old_size);
  return grown;
}

void
us_huge_pages_free (gpointer memory, gsize size)
{
  if (size < US_HUGE_PAGE_BYTES)
    g_free (memory);
  else
    munmap (memory, round_up (size));
}
