#include "us-roll-log-json.h"

#include "us-event-json.h"
#include "us-event-text.h"
#include "us-events.h"
#include "us-labels.h"
#include "us-roll-log.h"

#include <glib/gi18n-lib.h>

static char *
name_user_move (UsUserMove *user_move)
{
  UsRequest *request = user_move->request;
  g_autofree char *action = NULL;
  g_autofree char *who = NULL;

  if (g_str_equal (request->name, "roll all"))
    return g_strdup (_ ("Roll back all"));
  if (g_str_equal (request->name, "roll crash"))
    {
      who = us_process_label (
          user_move->session->world,
          us_session_get_process (user_move->session, user_move->request, 0, TRUE, NULL));
      return g_strdup_printf (_ ("Roll back the crash of %s"), who);
    }
  if (g_str_equal (request->name, "roll variable"))
    action = g_strdup (us_request_get_word (request, 1));
  else if (g_str_has_prefix (request->name, "roll "))
    action = us_event_name_action (user_move->session->world, user_move->events.items[0]);
  if (action != NULL)
    return g_strdup_printf (_ ("Roll back %s"), action);
  if (user_move->process == NULL)
    return g_strdup (_ ("Go back"));
  who = us_process_label (user_move->session->world, user_move->process);
  return g_strdup_printf (_ ("Go back in %s"), who);
}

void
us_user_move_log_roll (UsUserMove *user_move)
{
  g_autofree char *title = name_user_move (user_move);

  us_roll_log_add (user_move->session->roll_log, user_move->session->world, title,
                   &user_move->events);
}

static void
fill_heading (JsonObject *item, const UsRoll *roll)
{
  json_object_set_boolean_member (item, "heading", TRUE);
  json_object_set_int_member (item, "roll", roll->number);
  json_object_set_string_member (item, "text", roll->title);
  json_object_set_int_member (item, "count", roll->events.length);
}

static void
fill_dropped (JsonObject *item, UsEventId id, const UsRollNote *note)
{
  json_object_set_int_member (item, "id", id);
  json_object_set_boolean_member (item, "dropped", TRUE);
  json_object_set_boolean_member (item, "done", FALSE);
  json_object_set_string_member (item, "text",
                                 note != NULL ? note->text : _ ("replaced by another future"));
  if (note != NULL)
    json_object_set_string_member (item, "action", note->action);
  if (note != NULL && note->process >= 0)
    json_object_set_int_member (item, "process", note->process);
}

static void
fill_event (UsSession *session, UsRequest *request, UsLocator *locator, JsonObject *item,
            const UsRoll *roll, guint position)
{
  UsEventId id = roll->events.items[position];
  const UsRollNote *note =
      position < roll->notes->len ? &g_array_index (roll->notes, UsRollNote, position) : NULL;
  gboolean dropped = us_event_is_dropped (us_event_get (session->world, id));

  if (dropped)
    fill_dropped (item, id, note);
  else
    us_event_json_fill (session, request, locator, item, id);
  if (note != NULL)
    json_object_set_string_member (item, "why", note->why);
  else if (!dropped)
    us_json_take (item, "why", us_event_explain_undo (session->world, id, &roll->events));
}

gboolean
us_roll_log_show (UsSession *session, UsRequest *request, GError **error)
{
  UsRollLog *self = session->roll_log;
  UsPage page = us_request_add_page (request, "rolls", self->rolls.length + self->n_events);
  g_autoptr (UsLocator) locator = us_event_json_create_locator (session, request);
  guint heading = 0;

  for (GList *link = self->rolls.head; link != NULL; link = link->next)
    {
      const UsRoll *roll = link->data;
      guint next_heading = heading + 1 + roll->events.length;

      for (guint row = MAX (heading, page.first); row < MIN (next_heading, page.end); row++)
        if (row == heading)
          fill_heading (us_json_append (page.items), roll);
        else
          fill_event (session, request, locator, us_json_append (page.items), roll,
                      row - heading - 1);
      heading = next_heading;
    }
  return TRUE;
}
