#pragma once
#include "us-scan.h"

/* Where a step into, over or out of a call ends: a run of the machine's own steps. */
typedef enum
{
  US_STRIDE_INTO,
  US_STRIDE_OVER,
  US_STRIDE_OUT,
} UsStrideKind;

typedef struct
{
  UsProcess *process;
  UsStrideKind kind;
  gboolean library; /* it may end in OTP's code */
  guint64 from;     /* the step at which it starts */
  guint depth;      /* of the frame that the user sees there */
} UsStride;

/* Starts from where @process stands. */
void us_stride_init (UsStride *self, UsWorld *world, UsProcess *process, UsStrideKind kind,
                     gboolean library);

/* A UsWatchFunc whose data is a UsStride: whether a forward one ends here. It must see every step
 * of the process in order, and ignores those of others. */
gboolean us_stride_ends_here (UsMachine *machine, const UsSite *site, gpointer data);

/* Where a backward one ends: at the process's start if nowhere else, or on a pause at US_NO_STEP.
 */
guint64 us_stride_find_back (UsStride *self, UsWorld *world, const UsPulse *pulse);
