/* Replay makes references of its own, and gives each the place in the order that the BEAM's had. */
#include "us-action.h"
#include "us-replay.h"

/* In the middle word of a reference that is an alias. */
#define ALIAS_MARK (G_GUINT64_CONSTANT (1) << 48)

/* The BEAM compares the words of references, the last first. From OTP 26 an alias has further
 * words, which hold its owner. */
static void
rank (UsReplay *self, UsTerm ours, UsTerm recorded)
{
  const UsReference *real = us_reference (recorded);
  gboolean has_owner = us_otp_release >= 26 && (real->serial & ALIAS_MARK);
  guint64 owner = has_owner ? us_pid_number (us_reference (ours)->creator) : 0;

  us_ranks_set (self->ranks, ours,
                (UsRank){ owner << 32 | us_pid_number (real->creator), real->serial });
}

void
us_replay_rank_made (UsReplay *self, const UsActor *actor)
{
  for (guint i = 0; actor->made != NULL && i < actor->made->len; i++)
    {
      g_auto (UsTerm) ours = us_reference_new (actor->process->pid, i);

      rank (self, ours, g_array_index (actor->made, UsTerm, i));
    }
}

void
us_replay_rank_result (UsReplay *self, UsActor *actor, UsTerm recorded, UsTerm ours)
{
  if (us_is_tuple_of (recorded, 2) && us_is_tuple_of (ours, 2))
    {
      recorded = us_tuple_get (recorded, 1);
      ours = us_tuple_get (ours, 1);
    }
  if (us_is_reference (recorded) && us_is_reference (ours)
      && us_reference_is_next (ours, actor->process))
    rank (self, ours, recorded);
}
