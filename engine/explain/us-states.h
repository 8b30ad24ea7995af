/* The state of a process, and its history. That of a gen_server, a gen_statem or a gen_fsm is what
 * its callbacks are given. That of a plain loop is the arguments of the function that receives. */
#pragma once
#include "us-progress.h"
#include "us-world.h"

/* A state, as it lies in a machine. Good until that changes. */
typedef struct
{
  UsTerm value; /* owned: for a loop of several arguments, a tuple of them */
  UsTerm names; /* owned: of the elements of such a tuple; else US_NONE */
  UsFrame frame;
  guint level;
  guint32 slot;       /* that holds it, unless it is made of the arguments */
  gint element;       /* of the record in that slot, or -1 */
  gboolean is_spread; /* it is made of the arguments */
} UsState;

/* Returns: FALSE if @machine, which is that of @process, has no state now. */
gboolean us_state_read (UsState *self, const UsProcess *process, const UsMachine *machine);
void us_state_clear (UsState *self);

/* Appends two positions in the track of @process for each state that it is known to come to. The
 * first is that of the receive at which it waits with it, or the length of the track. The second
 * is that of the receive that led to it, or US_NO_EVENT. Returns: FALSE if the user gave up. */
gboolean us_process_list_states (UsWorld *world, UsProcess *process, const UsProgress *progress,
                                 UsIds *positions);

/* The step for the first of those. */
guint64 us_process_get_state_step (UsWorld *world, const UsProcess *process, guint32 position);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsState, us_state_clear)
