/* The user's answers to the commands that the program would run. */
#include "us-bits.h"
#include "us-branches.h"
#include "us-command-answers.h"
#include "us-dispatch.h"
#include "us-navigation.h"
#include "us-os-commands.h"

#include <glib/gi18n-lib.h>
#include <string.h>

static const char *const *
get_answers (UsSession *session)
{
  return (const char *const *)session->program->options.answers;
}

/* Makes @answers (transfer full) the program's. A run that had other results is kept as a branch,
 * and this one goes back to before them. */
static gboolean
change_answers (UsUserMove *user_move, GStrv answers, GError **error)
{
  UsSession *session = user_move->session;
  g_auto (GStrv) before = g_strdupv (session->program->options.answers);
  g_autofree char *origin = g_strdup_printf (_ ("After “%s”"), user_move->request->line);
  g_autoptr (JsonObject) old_run = NULL;
  g_auto (UsIds) stale = { 0 };
  g_auto (UsMove) move = { 0 };

  us_program_set_answers (session->program, answers);
  us_os_commands_list_stale (session->world, &stale);
  if (stale.length > 0 && (old_run = us_branches_capture (session, error)) == NULL)
    {
      us_program_set_answers (session->program, g_steal_pointer (&before));
      return FALSE;
    }
  session->navigation->unsaved = TRUE;
  user_move->brief = old_run == NULL;
  if (old_run == NULL)
    return TRUE;
  us_world_plan_roll_many (session->world, &stale, &move);
  us_user_move_move (user_move, &move);
  us_os_commands_drop_stale (session->world);
  user_move->events.length = 0;
  user_move->brief = TRUE;
  us_branches_fork (session, user_move->request, old_run, origin);
  us_user_move_notify (user_move, _ ("The run is back before the calls that this changes."));
  return TRUE;
}

static gboolean
answer (UsUserMove *user_move, GError **error)
{
  const char *const given[] = { user_move->request->text, NULL };
  GStrv answers;

  if (!us_command_answers_check (given, error))
    return FALSE;
  answers = g_strdupv (user_move->session->program->options.answers);
  us_command_answers_add (&answers, given[0]);
  return change_answers (user_move, answers, error);
}

static gboolean
unanswer (UsUserMove *user_move, GError **error)
{
  g_auto (GStrv) answers = g_strdupv (user_move->session->program->options.answers);

  if (!us_command_answers_remove (&answers, user_move->request->text))
    return us_refuse (error, _ ("There is no answer for “%s”."), user_move->request->text);
  return change_answers (user_move, g_steal_pointer (&answers), error);
}

/* A row of "show commands": an answer, or a command that has none. */
typedef struct
{
  char *name;
  const char *answer; /* (nullable) */
  guint n_calls;
} Row;

static void
clear_row (gpointer row)
{
  g_free (((Row *)row)->name);
}

static GArray *
list_rows (UsSession *session)
{
  const char *const *answers = get_answers (session);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (Row));

  g_array_set_clear_func (rows, clear_row);
  for (guint i = 0; answers != NULL && answers[i] != NULL; i++)
    {
      g_auto (UsCommandAnswer) parsed = { 0 };

      us_command_answer_parse (&parsed, answers[i], NULL);
      g_array_append_vals (rows, &(Row){ g_steal_pointer (&parsed.command), answers[i] }, 1);
    }
  US_TABLE_FOREACH (cell, us_os_commands_get (session->world))
    {
      g_autofree char *name = g_utf8_make_valid ((const char *)us_binary_data (cell->key),
                                                 (gssize)us_binary_size (cell->key));
      const char *found = us_command_answers_find (answers, name);
      g_auto (UsIds) calls = { 0 };

      us_os_commands_list_calls (session->world, cell, &calls);
      for (guint i = 0; found != NULL && i < rows->len; i++)
        if (g_array_index (rows, Row, i).answer == found)
          g_array_index (rows, Row, i).n_calls += calls.length;
      if (found == NULL && calls.length > 0)
        g_array_append_vals (rows, &(Row){ g_steal_pointer (&name), NULL, calls.length }, 1);
    }
  return rows;
}

static gboolean
show_commands (UsSession *session, UsRequest *request, GError **error)
{
  g_autoptr (GArray) rows = list_rows (session);
  UsPage page = us_request_add_page (request, "commands", rows->len);

  for (guint i = page.first; i < page.end; i++)
    {
      const Row *row = &g_array_index (rows, Row, i);
      JsonObject *item = us_json_append (page.items);

      json_object_set_string_member (item, "name", row->name);
      json_object_set_int_member (item, "calls", row->n_calls);
      us_json_take (item, "answer", g_strdup (row->answer));
      json_object_set_string_member (
          item, "text", row->answer != NULL ? strstr (row->answer, "=>") : _ ("not installed"));
    }
  return TRUE;
}

const UsCommand us_answer_commands[] = {
  { "answer", "TEXT", N_ ("Say what a command of the program’s prints: COMMAND => OUTPUT"),
    .travel = answer },
  { "unanswer", "TEXT", N_ ("Forget the answer to a command"), .travel = unanswer },
  { "show commands", "", N_ ("List the commands that the program calls, and their answers"),
    show_commands },
  { NULL },
};
