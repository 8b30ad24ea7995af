#include "us-os-commands.h"

#include "us-command-answers.h"
#include "us-commit.h"
#include "us-compare.h"
#include "us-future.h"
#include "us-recorded.h"
#include "us-text.h"

#include <glib/gi18n-lib.h>

UsTable *
us_os_commands_get (UsWorld *world)
{
  return us_world_get_table (world, US_ATOM ("commands"));
}

/* Returns: (transfer full) */
static char *
get_text (UsTerm command)
{
  return g_utf8_make_valid ((const char *)us_binary_data (command),
                            (gssize)us_binary_size (command));
}

static UsTerm
find_result (UsWorld *world, UsTerm command)
{
  g_autofree char *text = get_text (command);
  const char *found =
      us_command_answers_find (us_sandbox_get_command_answers (us_world_get_sandbox (world)), text);
  g_auto (UsCommandAnswer) answer = { 0 };

  if (found == NULL || !us_command_answer_parse (&answer, found, NULL))
    return US_ATOM ("none");
  return US_TUPLE (us_small (answer.status),
                   us_binary_new (answer.output->str, answer.output->len));
}

/* A build that went on without its command would give another program than the real one. */
static UsTerm
ask (UsAction *action, const UsTerm *args)
{
  g_autofree char *text = NULL;
  UsCell *cell;
  UsTerm result;

  if (!us_is_binary (args[0]))
    return us_action_badarg (action);
  text = get_text (args[0]);
  cell = us_table_cell (us_os_commands_get (action->world), args[0]);
  us_cell_exchange (cell, US_TRUE);
  us_action_read (action, cell);
  result = find_result (action->world, args[0]);
  if (result != US_ATOM ("none") || action->choice->result != US_NONE)
    return result;
  if (us_action_is_outside (action))
    return us_action_refuse (action, _ ("it runs the command “%s”, and Unsend runs none"), text);
  us_sandbox_note_unanswered (us_world_get_sandbox (action->world), text);
  return result;
}

static void
add_call (UsEventId id, const UsCell *cell, UsAccessMode mode, UsTerm before, UsTerm after,
          gpointer ids)
{
  us_ids_append (ids, id);
}

void
us_os_commands_list_calls (UsWorld *world, const UsCell *cell, UsIds *ids)
{
  us_history_foreach_access_to (world->history, cell, add_call, ids);
}

void
us_os_commands_list_stale (UsWorld *world, UsIds *ids)
{
  US_TABLE_FOREACH (cell, us_os_commands_get (world))
    {
      g_auto (UsTerm) result = find_result (world, cell->key);
      g_auto (UsIds) calls = { 0 };

      us_os_commands_list_calls (world, cell, &calls);
      for (guint32 i = 0; i < calls.length; i++)
        if (!us_equal (us_world_event (world, calls.items[i])->value, result))
          us_ids_append (ids, calls.items[i]);
    }
}

void
us_os_commands_drop_stale (UsWorld *world)
{
  g_auto (UsIds) ids = { 0 };

  us_os_commands_list_stale (world, &ids);
  us_world_drop (world, &ids);
}

static const UsBif bifs[] = {
  { "unsend", "command", 1, NULL, US_CELL_INPUT (ask) },
};

void
us_os_commands_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
