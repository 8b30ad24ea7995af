#pragma once
#include "us-origin.h"
#include "us-reel.h"

/* A walk backwards. What it looks for is the part at the end of @route, of the term that is in
 * @slot of the frame at @depth just before @shot runs. */
typedef struct
{
  UsWorld *world;
  UsReel *reel;
  UsProcess *process;
  const UsShot *shot;
  guint32 depth;
  guint32 slot;
  UsRoute *route;
  UsTerm value; /* owned: that part */

  /* The next step of that frame: the nearest expression to an instruction that has no site. */
  const UsSite *site;
  guint64 step;

  GArray *hops;
  gboolean is_certain;
  gboolean is_over;
} UsSleuth;

/* us-origin.c */

/* Adds a hop at the present shot, or at an event. One of a kind that ends a chain ends the walk. */
void us_sleuth_note (UsSleuth *self, UsHopKind kind);
void us_sleuth_note_event (UsSleuth *self, UsHopKind kind, UsEventId id);

/* Goes on with an operand of the present shot. */
void us_sleuth_follow (UsSleuth *self, guint operand);

void us_sleuth_seek (UsSleuth *self, UsProcess *process, guint64 step);

/* us-origin-data.c */

/* The present shot, which is no event, gave the term in the slot. */
void us_sleuth_pass_instruction (UsSleuth *self);

/* The present shot raised the exception of which the slot holds a third. */
void us_sleuth_pass_exception (UsSleuth *self);

/* us-origin-events.c */

/* The term is the result of the event @id, or its message. */
void us_sleuth_pass_event (UsSleuth *self, UsEventId id);
void us_sleuth_pass_message (UsSleuth *self, UsEventId posting);

/* The term is the fun or the arguments with which the process was started, or woken. */
void us_sleuth_pass_start (UsSleuth *self);

/* The event that the present shot made, or US_NO_EVENT. */
UsEventId us_sleuth_find_event (UsSleuth *self);
