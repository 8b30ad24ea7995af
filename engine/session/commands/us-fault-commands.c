/* Injecting faults by hand, and listing them. */
#include "us-dispatch.h"
#include "us-event-json.h"
#include "us-events.h"
#include "us-fault-text.h"
#include "us-faults.h"
#include "us-print.h"
#include "us-search-state.h"
#include "us-signals.h"
#include "us-transition.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define ALL US_ATOM ("all")

static void
deliver_signals (UsWorld *world, UsProcess *agent)
{
  while (agent->n_sent > 0)
    {
      g_auto (UsIds) pending = { 0 };

      us_world_list_pending_signals (world, &pending);
      for (guint32 i = 0; i < pending.length; i++)
        if (us_world_get_signal (world, pending.items[i])->from == agent->index
            && us_world_is_pending (world, pending.items[i]))
          us_world_do (world, us_transition_deliver (pending.items[i]), NULL, NULL);
    }
}

/* The signals of the fault arrive too, so that the user sees what it has done. */
static gboolean
carry_out (UsWorld *world, UsProcess *agent, GError **error)
{
  for (;;)
    {
      UsNext next;

      deliver_signals (world, agent);
      next = us_world_advance (world, agent, G_MAXUINT64, error);
      if (next == US_NEXT_NOTHING || next == US_NEXT_ERROR)
        return next == US_NEXT_NOTHING;
      if (next != US_NEXT_STEP
          && us_world_do (world, us_transition_act (agent), NULL, error) == US_NO_EVENT)
        return FALSE;
    }
}

/* @fault: (transfer full). @refusal: why it may not be listed */
static gboolean
inject (UsUserMove *user_move, UsTerm fault, const char *refusal, GError **error)
{
  UsWorld *world = user_move->session->world;
  g_auto (UsTerm) wanted = fault;
  UsTerm listed = us_world_find_fault (world, wanted);
  UsEventId id;

  if (!us_session_check_faults (user_move->session, error))
    return FALSE;
  if (us_world_get_halt (world) != US_NONE)
    return us_refuse (error, _ ("The program has halted."));
  if (listed == US_NONE)
    return us_refuse (error, "%s", refusal);
  if (!us_world_would_feel (world, listed))
    return us_refuse (error, _ ("That fault needs a node that is running."));
  id = us_world_do (world, us_transition_inject (listed), NULL, NULL);
  if (!carry_out (world, us_world_get_process (world, us_event_get (world, id)->target), error))
    {
      us_world_truncate (world, id);
      return FALSE;
    }
  return TRUE;
}

/* The part before the @ will do, if only one node has it. Returns: US_NONE with @error. */
static UsTerm
get_node (UsUserMove *user_move, guint position, GError **error)
{
  UsWorld *world = user_move->session->world;
  const char *word = us_request_get_word (user_move->request, position);
  g_autoptr (GArray) writes = us_world_list_faults (world, 1 << US_FAULT_WRITE);
  g_autofree char *prefix = g_strconcat (word, "@", NULL);
  UsTerm found = word == NULL || writes->len == 0 ? us_world_get_home_node (world) : US_NONE;

  for (guint i = 0; word != NULL && i < writes->len; i++)
    {
      UsTerm node = us_tuple_get (g_array_index (writes, UsTerm, i), 1);

      if (g_str_equal (us_atom_name (node), word))
        return node;
      if (!g_str_has_prefix (us_atom_name (node), prefix))
        continue;
      if (found != US_NONE)
        {
          us_refuse (error, _ ("Several nodes are called “%s”. Give the whole name."), word);
          return US_NONE;
        }
      found = node;
    }
  if (found == US_NONE)
    us_refuse (error, _ ("There is no node “%s”."), word);
  return found;
}

/* Returns: (transfer full): the listed fault of @kind between them, in whichever order. With only
 * two nodes, that between one and all is that between the two. */
static UsTerm
find_between (UsWorld *world, UsFaultKind kind, UsTerm node, UsTerm other)
{
  g_autoptr (GArray) nodes = us_world_list_faults (world, 1 << US_FAULT_WRITE);
  g_autoptr (GArray) faults = us_world_list_faults (world, 1 << kind);

  for (guint i = 0; i < faults->len; i++)
    {
      const UsTerm *sides = us_tuple_items (g_array_index (faults, UsTerm, i)) + 1;

      if ((sides[0] == node || sides[1] == node)
          && (other == ALL ? nodes->len == 2 || sides[1] == ALL
                           : node != other && (sides[0] == other || sides[1] == other)))
        return us_term_ref (g_array_index (faults, UsTerm, i));
    }
  return US_NIL;
}

static gboolean
inject_between (UsUserMove *user_move, UsFaultKind kind, const char *refusal, GError **error)
{
  UsTerm node = get_node (user_move, 0, error);
  UsTerm other = ALL;

  if (node != US_NONE && us_request_get_word (user_move->request, 1) != NULL)
    other = get_node (user_move, 1, error);
  return node != US_NONE && other != US_NONE
         && inject (user_move, find_between (user_move->session->world, kind, node, other), refusal,
                    error);
}

static gboolean
partition (UsUserMove *user_move, GError **error)
{
  return inject_between (user_move, US_FAULT_PARTITION,
                         _ ("A partition needs two nodes that it does not part already."), error);
}

static gboolean
heal (UsUserMove *user_move, GError **error)
{
  return inject_between (
      user_move, US_FAULT_HEAL,
      _ ("There is no such partition. “show faults” lists those that there are."), error);
}

static gboolean
crash (UsUserMove *user_move, GError **error)
{
  UsTerm node = get_node (user_move, 0, error);

  return node != US_NONE
         && inject (user_move, US_TUPLE (US_ATOM ("crash"), node),
                    _ ("The first node cannot crash, as the run is its life. Start the system on "
                       "nodes of its own, with peer:start."),
                    error);
}

static gboolean
kill_process (UsUserMove *user_move, GError **error)
{
  const UsProcess *process =
      us_session_get_process (user_move->session, user_move->request, 0, FALSE, error);

  return process != NULL
         && inject (user_move, US_TUPLE (US_ATOM ("kill"), process->pid),
                    _ ("Only a process of the program’s that is alive can be killed."), error);
}

static gboolean
reset (UsUserMove *user_move, GError **error)
{
  UsWorld *world = user_move->session->world;
  g_autoptr (GArray) faults = us_world_list_faults (world, 1 << US_FAULT_RESET);
  UsTerm found = US_NIL;
  guint64 port = 0;

  if (!us_request_get_number (user_move->request, 0, &port, error))
    return FALSE;
  for (guint i = 0; i < faults->len; i++)
    {
      UsTerm fault = g_array_index (faults, UsTerm, i);

      if (us_tuple_get (us_tuple_get (fault, 1), 1) == us_small ((gint64)MIN (port, G_MAXUINT32))
          && us_world_would_feel (world, fault))
        found = fault;
    }
  return inject (user_move, us_term_ref (found),
                 _ ("No open connection comes from that port. “show faults” lists those that do."),
                 error);
}

static gboolean
fail_write (UsUserMove *user_move, GError **error)
{
  UsTerm node = get_node (user_move, 0, error);

  return node != US_NONE && inject (user_move, US_TUPLE (US_ATOM ("write"), node), "", error);
}

/* Listing */

static char *
format_subject (UsTerm subject)
{
  if (us_is_pid (subject))
    return g_strdup_printf ("%u", us_pid_number (subject));
  return us_is_tuple (subject) ? us_term_to_string (us_tuple_get (subject, 1))
                               : g_strdup (us_atom_name (subject));
}

static char *
format_command (UsTerm fault)
{
  GString *out = g_string_new ("fault");

  for (guint i = 0; i < us_tuple_size (fault) && us_tuple_get (fault, i) != ALL; i++)
    {
      UsTerm part = us_tuple_get (fault, i);
      g_autofree char *word = format_subject (part);
      g_autofree char *quoted = strpbrk (word, " \t\n'\"\\") != NULL ? g_shell_quote (word) : NULL;

      g_string_append_printf (out, " %s", quoted != NULL ? quoted : word);
    }
  return g_string_free (out, FALSE);
}

static JsonObject *
append_fault (UsWorld *world, JsonArray *items, UsTerm fault)
{
  JsonObject *item = us_json_append (items);

  json_object_set_string_member (item, "kind", us_fault_kind_name (us_fault_get_kind (fault)));
  us_json_take (item, "text", us_fault_describe (world, fault));
  return item;
}

/* Replaying the fault's own event would not yet do the damage. */
static void
add_state (UsWorld *world, JsonObject *item, const UsEvent *fault, UsEventId id)
{
  const UsIds *events = &us_world_get_process (world, fault->target)->track.events;

  json_object_set_boolean_member (item, "done", us_event_is_done (fault));
  us_json_take (item, "command",
                us_event_is_done (fault)
                    ? g_strdup_printf ("roll event %u", id)
                    : g_strdup_printf ("replay event %u", events->length > 0
                                                              ? events->items[events->length - 1]
                                                              : id));
}

static gboolean
show_faults (UsSession *session, UsRequest *request, GError **error)
{
  UsWorld *world = session->world;
  g_autoptr (GArray) possible = us_world_list_faults (world, US_ALL_FAULT_KINDS);
  g_auto (UsIds) injected = { 0 };
  UsPage page;

  if (!us_session_check_faults (session, NULL))
    g_array_set_size (possible, 0);
  us_world_list_injected (world, &injected);
  for (guint i = possible->len; i-- > 0;)
    if (!us_world_would_feel (world, g_array_index (possible, UsTerm, i)))
      g_array_remove_index (possible, i);
  page = us_request_add_page (request, "faults", injected.length + possible->len);
  for (guint i = page.first; i < page.end; i++)
    {
      UsEventId id = i < injected.length ? injected.items[i] : US_NO_EVENT;
      UsTerm fault = id != US_NO_EVENT ? us_event_get (world, id)->value
                                       : g_array_index (possible, UsTerm, i - injected.length);
      JsonObject *item = append_fault (world, page.items, fault);

      us_json_set_event (item, "event", id);
      if (id != US_NO_EVENT)
        add_state (world, item, us_event_get (world, id), id);
      else
        us_json_take (item, "command", format_command (fault));
    }
  return TRUE;
}

#define FAULT_COMMAND(name, usage, summary, func)                                                  \
  {                                                                                                \
    "fault " name, usage, summary, .travel = (func), .flags = US_COMMAND_BRANCHES                  \
  }

const UsCommand us_fault_commands[] = {
  FAULT_COMMAND ("partition", "NODE [OTHER]",
                 N_ ("Cut the link between two nodes, or between one and all others"), partition),
  FAULT_COMMAND ("heal", "NODE [OTHER]", N_ ("End that partition"), heal),
  FAULT_COMMAND ("crash", "NODE", N_ ("Crash a node, which loses what it has not synced"), crash),
  FAULT_COMMAND ("kill", "P", N_ ("Kill a process"), kill_process),
  FAULT_COMMAND ("reset", "PORT", N_ ("Reset the TCP connection that comes from a port"), reset),
  FAULT_COMMAND ("write", "[NODE]", N_ ("Have the next write to a file fail"), fail_write),
  { "show faults", "", N_ ("List the faults that were injected, and those that can be"),
    show_faults },
  { NULL },
};
