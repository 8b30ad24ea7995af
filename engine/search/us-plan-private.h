#pragma once
#include "us-plan.h"

/* The inside of a plan, for making one and for following it. */

typedef struct
{
  guint64 name;
  guint64 trail; /* that of a path which has made the decisions up to this one, in their order */
  guint32 point;
  UsChoice choice; /* its result is owned */
  UsTerm call;     /* owned: the call that the result is for */
  guint32 variant;
  gint64 time; /* by the clock of the path */
  UsReading reading;

  /* Its event. */
  UsEventKind kind;
  guint64 fingerprint;
  guint32 process; /* the number, or US_NO_TRACK */
  guint32 site;
  guint64 step;
} UsDecision;

struct _UsPlan
{
  guint serial; /* no other plan has it */
  UsDecision *decisions;
  guint32 length;
  GHashTable *by_name;
  guint32 n_faults;
  UsFaultKinds fault_kinds;
  guint32 next_process;
  guint32 next_message;
  gboolean is_recorded; /* it was read from a run in which a recording may have answered calls */

  /* By point. */
  guint32 *floors;
  guint32 *first_causes;
  guint32 *causes;
};

/* One step of us_path_repeat(). @next: the first position that is still to be done */
UsPush us_path_repeat_next (UsPath *path, const UsGuide *guide, guint32 next, GError **error);
