#include "us-diagram-texts.h"

#include "us-columns.h"
#include "us-event-text.h"
#include "us-events.h"
#include "us-labels.h"
#include "us-language.h"
#include "us-phrase.h"
#include "us-search-state.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define MAX_MEMBER_LABEL 12

static void
label_lane (JsonArray *lanes, guint position, JsonNode *node, gpointer data)
{
  UsSession *session = data;
  JsonObject *lane = json_node_get_object (node);
  guint32 number = json_object_get_int_member (lane, "process");
  guint count = json_object_get_int_member (lane, "count");
  const UsProcess *process = us_world_find_process (session->world, number);
  g_autofree char *name = us_phrase_number (number);
  g_autofree char *kind = count > 1 ? us_process_get_lane_kind (session->world, process) : NULL;

  us_json_take (lane, "name", g_strdup (name));
  us_json_take (lane, "text",
                kind != NULL ? g_strdup_printf ("%s × %u", kind, count)
                             : us_process_label (session->world, process));
  us_json_take (lane, "subtitle",
                kind != NULL
                    ? g_strdup_printf (ngettext ("%u process", "%u processes", count), count)
                : us_world_get_language (session->world)->has_messages
                    ? g_strdup_printf (_ ("process %s"), name)
                    : g_strdup (""));
}

static char *
describe_term (UsSession *session, UsEventId id)
{
  const UsEvent *event = us_event_get (session->world, id);
  g_autofree char *text = NULL;

  if (!us_world_get_language (session->world)->has_messages)
    return us_event_describe (session->world, id);
  if (event->kind != US_KIND_OUTPUT)
    return session->library ? us_phrase_term (event->value, US_TEXT_LIMIT)
                            : us_event_describe_message (session->world, id, US_TEXT_LIMIT);
  text = us_event_describe (session->world, id);
  return g_strdup (strchr (text, ' ') + 1);
}

/* Returns: (transfer full) (nullable) */
static char *
describe_mark (UsSession *session, JsonObject *mark, UsEventId id)
{
  const char *label = json_object_get_string_member_with_default (mark, "label", NULL);

  if (g_strcmp0 (label, "reply") == 0)
    return describe_term (session, json_object_get_int_member (mark, "reply"));
  if (g_strcmp0 (label, "term") == 0)
    return describe_term (session, id);
  if (g_strcmp0 (label, "action") == 0)
    {
      const UsEvent *spawn = us_event_get (session->world, id);
      g_autofree char *child =
          us_process_label (session->world, us_event_get_target (session->world, spawn));

      return g_strconcat (us_event_kind_name (spawn->kind), " ", child, NULL);
    }
  return label != NULL ? us_event_describe (session->world, id) : NULL;
}

/* The lane has the name, so a long one is told by the part with its number. */
static char *
label_in_group (UsWorld *world, const UsProcess *process)
{
  g_autofree char *label = us_process_label (world, process);
  const char *number = strpbrk (label, G_CSET_DIGITS);

  return strlen (label) > MAX_MEMBER_LABEL && number != NULL ? g_strconcat ("…", number, NULL)
                                                             : g_steal_pointer (&label);
}

static void
label_mark (JsonArray *marks, guint position, JsonNode *node, gpointer data)
{
  UsSession *session = data;
  JsonObject *mark = json_node_get_object (node);
  UsEventId id = json_object_get_int_member (mark, "id");
  const UsCausalPast *only = us_session_get_only (session);
  g_autofree char *text = describe_mark (session, mark, id);
  g_autofree char *who = NULL;

  if (us_session_is_racing (session, id))
    json_object_set_boolean_member (mark, "race", TRUE);
  if (only != NULL && (id == only->deciding || id == only->rival))
    json_object_set_boolean_member (mark, "decides", TRUE);

  /* In a group, the lane does not say whose event it is. */
  if (json_object_has_member (mark, "grouped"))
    who = label_in_group (session->world,
                          us_event_get_process (session->world, us_event_get (session->world, id)));
  us_json_take (mark, "text",
                who != NULL ? g_strjoin (": ", who, text, NULL) : g_steal_pointer (&text));
}

void
us_diagram_add_texts (UsSession *session, JsonObject *excerpt)
{
  json_array_foreach_element (json_object_get_array_member (excerpt, "lanes"), label_lane, session);
  json_array_foreach_element (json_object_get_array_member (excerpt, "marks"), label_mark, session);
}
