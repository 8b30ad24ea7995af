#include "us-dispatch.h"

#include "us-branches.h"
#include "us-labels.h"
#include "us-navigation.h"
#include "us-phrase.h"
#include "us-reduction.h"
#include "us-roll-log-json.h"
#include "us-saved-json.h"

#include <glib/gi18n-lib.h>
#include <string.h>

static gboolean help (UsSession *session, UsRequest *request, GError **error);

static const UsCommand help_commands[] = {
  { "help", "[TEXT]", N_ ("List the commands, or those whose name holds TEXT"), help,
    .flags = US_COMMAND_STANDALONE },
  { NULL },
};

#define AS_TABLE(area) us_##area##_commands,
static const UsCommand *const tables[] = { US_COMMAND_TABLES (AS_TABLE) help_commands };
#undef AS_TABLE

static gboolean
help (UsSession *session, UsRequest *request, GError **error)
{
  JsonArray *items = json_array_new ();

  json_object_set_array_member (request->reply, "commands", items);
  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    for (const UsCommand *command = tables[i]; command->name != NULL; command++)
      if (strstr (command->name, request->text) != NULL)
        {
          JsonObject *item = us_json_append (items);

          us_json_take (item, "command",
                        g_strchomp (g_strjoin (" ", command->name, command->usage, NULL)));
          json_object_set_string_member (item, "does", _ (command->summary));
        }
  return TRUE;
}

const UsCommand *
us_dispatch_parse (UsRequest *request, GError **error)
{
  const char *line = request->line;
  const UsCommand *found = NULL;
  const char *arguments = line;

  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    for (const UsCommand *command = tables[i]; command->name != NULL; command++)
      {
        const char *rest = us_command_skip_name (line, command->name);

        if (rest != NULL && rest > arguments)
          {
            found = command;
            arguments = rest;
          }
      }
  if (found == NULL)
    us_refuse (error, _ ("There is no command “%s”. “help” lists them."), line);
  else if (!g_utf8_validate (line, -1, NULL) && strstr (found->usage, "PATH") == NULL
           && !g_str_has_prefix (found->usage, "FILE") && !g_str_has_prefix (found->usage, "DIR"))
    us_refuse (error, _ ("The command is not valid UTF-8."));
  else if (us_request_parse (request, found->name, found->usage, arguments, error))
    return found;
  return NULL;
}

static gboolean
travel (const UsCommand *command, UsUserMove *user_move, GError **error)
{
  g_auto (UsMove) move = { 0 };

  if (command->travel != NULL)
    return command->travel (user_move, error);
  if (!command->plan (user_move->session, user_move->request, &move, error))
    return FALSE;
  us_user_move_move (user_move, &move);
  return TRUE;
}

static gboolean
make_user_move (UsSession *session, const UsCommand *command, UsRequest *request, GError **error)
{
  const UsHistory *history = us_world_get_history (session->world);
  g_auto (UsUserMove) user_move = { session, request, TRUE, history->n_events };
  g_autoptr (UsCut) before = us_world_save_cut (session->world);
  guint64 steps_before = us_world_count_steps (session->world);
  gboolean glides = (command->flags & US_COMMAND_GLIDES) != 0;
  gboolean revisits = (command->flags & US_COMMAND_REVISITS) != 0;

  if (!travel (command, &user_move, error))
    return FALSE;
  if (!revisits
      && (user_move.events.length > 0 || history->n_events > user_move.first_new
          || us_world_count_steps (session->world) != steps_before))
    us_navigation_leave (session->navigation, g_steal_pointer (&before), glides ? command : NULL);
  us_user_move_finish (&user_move, steps_before);
  if (!user_move.forwards && !glides && !revisits && user_move.events.length > 0)
    us_user_move_log_roll (&user_move);
  return TRUE;
}

static gboolean
make_choice (UsSession *session, const UsCommand *command, UsRequest *request, GError **error)
{
  const UsHistory *history = us_world_get_history (session->world);
  guint32 n_dropped = history->n_dropped;
  g_autoptr (JsonObject) old_run = NULL;
  g_autofree char *origin = g_strdup_printf (_ ("After “%s”"), request->line);

  if ((us_history_count_future (history) > 0
       && (old_run = us_branches_capture (session, error)) == NULL)
      || !make_user_move (session, command, request, error))
    return FALSE;
  if (old_run != NULL && history->n_dropped > n_dropped)
    us_branches_fork (session, request, old_run, origin);
  return TRUE;
}

static gboolean
answer (UsSession *session, const UsCommand *command, UsRequest *request, GError **error)
{
  if (!command->answer (session, request, error))
    return FALSE;
  if (command->flags & US_COMMAND_OPENS_FAILURE)
    us_session_reduce_opened_failure (session, request);
  return TRUE;
}

static gboolean
serve (UsSession *session, UsRequest *request, GError **error)
{
  const UsCommand *command = us_dispatch_parse (request, error);

  if (command == NULL)
    return FALSE;
  if (session->program == NULL && !(command->flags & US_COMMAND_STANDALONE))
    return us_refuse (error, _ ("No program is open."));
  g_assert ((command->answer != NULL) + (command->plan != NULL) + (command->travel != NULL) == 1);
  /* A large value can be unfolded until the next command that does more than show. */
  if (session->program != NULL && !g_str_has_prefix (command->name, "show "))
    us_session_limit_held (session);
  if (command->answer != NULL)
    return answer (session, command, request, error);
  if (command->flags & US_COMMAND_BRANCHES)
    return make_choice (session, command, request, error);
  return make_user_move (session, command, request, error);
}

static void
tell_what_was_hidden (UsSession *session, UsRequest *request)
{
  g_autofree char *notice =
      us_sandbox_take_notice (us_loader_get_sandbox (session->program->loader));
  g_autofree char *of_build = us_loader_take_notice (session->program->loader);

  us_request_add_notice (request, of_build);
  us_request_add_notice (request, notice);
}

static void
mention_processes (UsWorld *world, JsonNode *node, const char *name)
{
  static const char *const names[] = { "process",      "from",  "to",    "child",
                                       "parent",       "owner", "links", "monitors",
                                       "monitored_by", "for",   "entry", NULL };
  const UsProcess *process = NULL;
  JsonObjectIter iter;
  JsonNode *member;

  if (JSON_NODE_HOLDS_OBJECT (node))
    for (json_object_iter_init (&iter, json_node_get_object (node));
         json_object_iter_next (&iter, &name, &member);)
      mention_processes (world, member, name);
  else if (JSON_NODE_HOLDS_ARRAY (node))
    for (guint i = 0; i < json_array_get_length (json_node_get_array (node)); i++)
      mention_processes (world, json_array_get_element (json_node_get_array (node), i), name);
  else if (json_node_get_value_type (node) == G_TYPE_INT64 && g_strv_contains (names, name))
    process = us_world_find_process (world, json_node_get_int (node));
  if (process != NULL)
    g_free (us_process_label (world, process));
}

static void
add_labels (UsWorld *world, JsonObject *reply)
{
  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), reply);
  JsonObject *labels = json_object_new ();
  g_auto (UsIds) mentioned = { 0 };

  mention_processes (world, node, "");
  us_world_take_mentioned (world, &mentioned);
  for (guint32 i = 0; i < mentioned.length; i++)
    {
      const UsProcess *process = us_world_get_process (world, mentioned.items[i]);
      g_autofree char *number = g_strdup_printf ("%u", process->number);

      us_json_take (labels, number, us_process_label (world, process));
    }
  us_world_take_mentioned (world, &mentioned);
  json_object_set_object_member (reply, "labels", labels);
}

JsonObject *
us_dispatch (UsSession *session, const char *line)
{
  g_autoptr (GError) error = NULL;
  g_auto (UsRequest) request;

  us_request_init (&request, line);
  request.inspects = session->inspects;
  session->next_report = 0;
  us_phrase_use_world (session->program != NULL ? session->world : NULL);
  if (!serve (session, &request, &error))
    {
      json_object_set_boolean_member (request.reply, "ok", FALSE);
      us_json_take (request.reply, "error", g_strdup (error->message));
      us_json_set_error_place (request.reply, error);
    }
  if (session->program != NULL
      && (json_object_has_member (request.reply, "direction")
          || json_object_has_member (request.reply, "summary")))
    session->here = us_saved_get_int (request.reply, "process", session->here);
  if (session->program != NULL)
    tell_what_was_hidden (session, &request);
  if (session->program != NULL && session->labels)
    add_labels (session->world, request.reply);
  return json_object_ref (request.reply);
}
