#include "us-trace-reader.h"

#include "us-external.h"
#include "us-list.h"
#include "us-trace-entry.h"

#define HEADER_WORDS 4

UsTraceReader
us_trace_reader_start (GBytes *trace)
{
  UsTraceReader self = { .entries = US_NIL, .unread = US_NIL };

  self.bytes = g_bytes_get_data (trace, &self.length);
  return self;
}

void
us_trace_reader_clear (UsTraceReader *self)
{
  us_term_unref (self->entries);
  self->entries = self->unread = US_NIL;
}

static guint64
take_word (UsTraceReader *self)
{
  guint64 word;

  memcpy (&word, self->bytes + self->offset, sizeof word);
  self->offset += sizeof word;
  return GUINT64_FROM_BE (word);
}

static gboolean
start_batch (UsTraceReader *self, UsTraceRecord *record)
{
  guint64 entry_bytes, word_bytes;

  us_trace_reader_clear (self);
  if ((self->length - self->offset) / US_TRACE_WORD_BYTES < HEADER_WORDS)
    return FALSE;
  *record = (UsTraceRecord){ US_TRACE_TIME, .time = (gint64)take_word (self) };
  self->first_slot = take_word (self);
  self->n_words = 0;
  entry_bytes = take_word (self);
  word_bytes = take_word (self);
  if (entry_bytes > self->length - self->offset
      || word_bytes > self->length - self->offset - entry_bytes
      || word_bytes % US_TRACE_WORD_BYTES != 0)
    return FALSE;
  self->entries = self->unread =
      us_term_from_binary (self->bytes + self->offset, entry_bytes, NULL);
  self->offset += entry_bytes;
  self->batch_end = self->offset + word_bytes;
  return self->entries != US_NONE;
}

/* @item: {Place, Number, Entry} */
static gboolean
is_due (const UsTraceReader *self, UsTerm item)
{
  return self->offset == self->batch_end || !us_is_tuple_of (item, 3)
         || !us_is_small_in (us_tuple_get (item, 0), (gint64)self->n_words + 1, G_MAXUINT32);
}

static gboolean
take_entry (UsTraceReader *self, UsTraceRecord *record)
{
  UsTerm item = us_head (self->unread);

  self->unread = us_tail (self->unread);
  if (!us_is_tuple_of (item, 3) || !us_is_small_in (us_tuple_get (item, 1), 0, G_MAXUINT32))
    return FALSE;
  *record = (UsTraceRecord){ US_TRACE_ENTRY, us_small_value (us_tuple_get (item, 1)),
                             .entry = us_tuple_get (item, 2) };
  return us_trace_entry_is_valid (record->entry);
}

gboolean
us_trace_reader_next (UsTraceReader *self, UsTraceRecord *record)
{
  for (;;)
    {
      guint64 word;

      if (us_is_cons (self->unread) && is_due (self, us_head (self->unread)))
        return take_entry (self, record);
      if (self->offset == self->batch_end)
        return start_batch (self, record);
      word = take_word (self);
      *record =
          (UsTraceRecord){ word & 7, word >> 35, self->first_slot + self->n_words++, word >> 3 };
      if (record->kind != 0)
        return record->kind < US_TRACE_ENTRY;
    }
}
