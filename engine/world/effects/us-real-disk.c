#include "us-real-disk.h"

#include "us-map.h"
#include "us-recorded-calls.h"

#include <errno.h>
#include <string.h>

#define MAX_ERRNO 200

/* @answer: (out) (transfer full) */
static int
find_answer (UsAction *action, UsTerm call, UsTerm path, UsTerm *answer)
{
  UsSandbox *sandbox = us_world_get_sandbox (us_action_get_world (action));
  UsTerm held = us_action_recall_input (action, call);
  UsTerm known = us_sandbox_recall (sandbox, call);
  int failure;

  if (held != US_NONE || known != US_NONE)
    {
      gboolean is_held = known == US_NONE || (held != US_NONE && us_action_is_outside (action));

      *answer = us_term_ref (is_held ? held : known);
      return 0;
    }
  if (path != US_NONE && us_action_repeats_evaluation (action))
    return US_DISK_NOT_HELD;
  if ((failure = us_real_files_answer (action, us_head (call), path, answer)) == 0)
    us_sandbox_remember (sandbox, call, *answer);
  return failure;
}

static int
parse_failure (UsTerm reason)
{
  if (reason == US_ATOM ("enoent"))
    return ENOENT;
  for (int number = 1; us_is_atom (reason) && number < MAX_ERRNO; number++)
    if (strerrorname_np (number) != NULL
        && g_ascii_strcasecmp (strerrorname_np (number), us_atom_name (reason)) == 0)
      return number;
  return EIO;
}

static UsTable *
get_answers (UsWorld *world)
{
  return us_world_get_table (world, US_ATOM ("real_disk"));
}

static UsTerm
make_call (UsTerm question, UsTerm path)
{
  return us_cons (question, path != US_NONE ? US_LIST (us_term_ref (path)) : US_NIL);
}

UsTerm
us_real_disk_peek (UsWorld *world, UsTerm question, UsTerm path)
{
  g_auto (UsTerm) call = make_call (question, path);
  UsTerm answer = us_table_peek (get_answers (world), call);

  return us_is_record (answer, US_ATOM ("ok"), 2) ? us_tuple_get (answer, 1) : US_NONE;
}

int
us_real_disk_ask (UsAction *action, UsTerm question, UsTerm path, UsTerm *value)
{
  g_auto (UsTerm) call = make_call (question, path);
  UsCell *cell = us_table_cell (get_answers (us_action_get_world (action)), call);
  UsTerm answer;
  int failure;

  if (cell->value == US_NONE)
    {
      if ((failure = find_answer (action, call, path, &answer)) != 0)
        return failure;
      us_cell_exchange (cell, answer);
    }
  answer = us_action_read (action, cell);
  us_action_keep_input (action, call, answer);
  if (!us_is_tuple_of (answer, 2))
    return EIO;
  *value = us_tuple_get (answer, 1);
  return us_tuple_get (answer, 0) == US_ATOM ("ok") ? 0 : parse_failure (*value);
}

static void
note_reader (UsEventId id, const UsCell *cell, UsAccessMode mode, UsTerm before, UsTerm after,
             gpointer is_read)
{
  *(gboolean *)is_read = TRUE;
}

UsTerm
us_real_disk_list_answers (UsWorld *world)
{
  UsTerm answers = us_map_new (0, NULL);

  US_TABLE_FOREACH (cell, get_answers (world))
    {
      gboolean is_read = FALSE;

      us_history_foreach_access_to (us_world_get_history (world), cell, note_reader, &is_read);
      if (is_read)
        us_term_replace (&answers, us_map_put (answers, cell->key, cell->value));
    }
  return answers;
}

void
us_real_disk_restore_answers (UsWorld *world, UsTerm answers)
{
  UsMapIter iter = { answers };

  for (const UsPair *pair; us_is_map (answers) && (pair = us_map_iter_next (&iter)) != NULL;)
    us_sandbox_remember (us_world_get_sandbox (world), pair->key, pair->value);
}
