/* Reads the bytes that unsend_trace.erl writes, record by record, in the order of the run. */
#pragma once
#include "us-term.h"

#define US_TRACE_WORD_BYTES 8

/* With what each has. Those of one word are numbered as in unsend_probe.hrl. */
typedef enum
{
  US_TRACE_SEND = 1, /* @value: the digest */
  US_TRACE_TAKE,     /* @value: the slot of the send */
  US_TRACE_TIMEOUT,
  US_TRACE_BY_NAME, /* @value: who has the name that the process's next send is to */
  US_TRACE_ENTRY,   /* @entry, which has the right shape for its tag */
  US_TRACE_TIME,    /* @time, in ns: that of the records after it */
} UsTraceKind;

typedef struct
{
  UsTraceKind kind;
  guint32 number; /* of the process */
  guint32 slot;
  guint32 value;
  UsTerm entry; /* lasts until the next record */
  gint64 time;
} UsTraceRecord;

typedef struct
{
  const guint8 *bytes;
  gsize length;
  gsize offset;    /* of the next word */
  gsize batch_end; /* of the words */
  guint32 first_slot;
  guint32 n_words; /* that have been read of this batch */
  UsTerm entries;  /* owned: all of this batch... */
  UsTerm unread;   /* ...and their rest */
} UsTraceReader;

/* @trace must outlast the reader. */
UsTraceReader us_trace_reader_start (GBytes *trace);
void us_trace_reader_clear (UsTraceReader *self);

/* Returns: FALSE at the end, or where the trace is cut off or damaged. */
gboolean us_trace_reader_next (UsTraceReader *self, UsTraceRecord *record);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsTraceReader, us_trace_reader_clear)
