#pragma once
#include "us-process.h"

/* Whether a process is suspended or traced. Both are among its flags, which few processes have.
 * They change only in an event of its own, so its later events follow from that without reading
 * them. */

/* Returns: (transfer none): [{Session, Tracer, #{Flag => true}}], or US_NONE. */
static inline UsTerm
us_process_get_tracing (UsProcess *self)
{
  return self->flags.n_live > 0 ? us_table_peek (&self->flags, US_ATOM ("$tracing")) : US_NONE;
}

/* Returns: (transfer none): [Pid], or US_NONE. */
static inline UsTerm
us_process_get_suspenders (UsProcess *self)
{
  return us_table_peek (&self->flags, US_ATOM ("$suspended"));
}

static inline gboolean
us_process_is_suspended (UsProcess *self)
{
  return G_UNLIKELY (self->flags.n_live > 0) && us_process_get_suspenders (self) != US_NONE;
}

static inline gboolean
us_process_is_observed (UsProcess *self)
{
  return G_UNLIKELY (self->flags.n_live > 0)
         && (us_process_get_tracing (self) != US_NONE || us_process_is_suspended (self));
}
