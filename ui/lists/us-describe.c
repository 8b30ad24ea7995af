#include "us-describe.h"

#include <glib/gi18n-lib.h>

char *
us_format_number (gint64 number)
{
  return g_strdup_printf (number >= US_FIRST_SYSTEM_NUMBER ? "s" US_ID : US_ID,
                          number % US_FIRST_SYSTEM_NUMBER);
}

char *
us_format_place (JsonObject *item)
{
  g_autofree char *name = g_filename_display_basename (us_field_text (item, "file"));

  if (!us_field_exists (item, "file") || !us_field_exists (item, "line"))
    return g_strdup ("");
  return g_strdup_printf ("%s:%u", name, us_field_count (item, "line"));
}

void
us_describe_rollback (UsRow *row, JsonObject *item, const char *field, const char *format, ...)
{
  US_FORMAT (what, format);
  /* Translators: %s is an action, such as "send 16". */
  g_autofree char *label = g_strdup_printf (_ ("Roll back %s"), what);

  if (!us_field_exists (item, field))
    return;
  us_row_add_action (row, US_ROW_ROLL, label, "roll event " US_ID, us_field_int (item, field));
  us_row_add_action (row, US_ROW_BACKTRACK, _ ("Backtrack to Before It"), "backtrack to " US_ID,
                     us_field_int (item, field));
}

void
us_describe_node (UsRow *row, JsonObject *item)
{
  if (!us_field_is (item, "node", "nonode@nohost"))
    us_row_add_text (row, US_TEXT_ASIDE, "%s", us_field_text (item, "node"));
}

static void
add_origin (UsRow *row, JsonObject *item)
{
  const char *label = _ ("Where Did This Come From?");

  if (us_field_exists (item, "origin"))
    us_row_add_action (row, US_ROW_ORIGIN, label, "%s", us_field_text (item, "origin"));
  else if (us_field_exists (item, "message"))
    us_row_add_action (row, US_ROW_ORIGIN, label, "origin event " US_ID,
                       us_field_int (item, us_field_exists (item, "id") ? "id" : "event"));
}

void
us_describe_copy (UsRow *row, JsonObject *item)
{
  add_origin (row, item);
  if (us_field_exists (item, "term"))
    us_row_add_action (row, US_ROW_COPY, _ ("Copy Term"), "show text %s",
                       us_field_text (item, "term"));
}

static void
add_event_actions (UsRow *row, JsonObject *event)
{
  const char *action = us_field_text (event, "action");
  /* Translators: %s is an action, such as "receive 12". */
  g_autofree char *replay = g_strdup_printf (_ ("Replay %s"), action);

  if (us_field_flag (event, "done"))
    us_describe_rollback (row, event, "id", "%s", action);
  else
    us_row_add_action (row, US_ROW_REPLAY, replay, "replay event " US_ID,
                       us_field_int (event, "id"));
  if (us_field_exists (event, "race"))
    us_row_add_action (row, US_ROW_BRANCH, _ ("Take the Other Side of the Race"), "%s",
                       us_field_text (event, "race"));
  if (us_field_is (event, "kind", "output") || us_field_is (event, "kind", "exit"))
    us_row_add_action (row, US_ROW_WHY, _ ("Why Did This Happen?"), "why " US_ID,
                       us_field_int (event, "id"));
  if (us_field_exists (event, "partner"))
    us_row_add_action (row, US_ROW_FOLLOW,
                       us_field_exists (event, "from") ? _ ("Go to the Sender")
                                                       : _ ("Go to the Receiver"),
                       US_ID, us_field_int (event, "partner"));
  us_describe_copy (row, event);
}

void
us_describe_event (UsRow *row, JsonObject *event, UsDebugger *debugger)
{
  g_autofree char *place = us_format_place (event);
  g_autofree char *message = us_format_number (us_field_int (event, "message"));

  us_row_add_text (row, US_TEXT_SENTENCE, "%s", us_field_text (event, "text"));
  us_row_add_detail (row, "%s", place);
  if (us_field_exists (event, "message"))
    us_row_set_note (row, "%s", message);
  if (!us_field_flag (event, "done"))
    us_row_add_flags (row, US_ROW_DIMMED);
  if (us_field_flag (event, "crashed"))
    us_row_add_flags (row, US_ROW_FAILED);
  if (us_field_flag (event, "dropped"))
    {
      us_row_add_detail (row, "%s", _ ("The run has since taken another way."));
      return;
    }

  if (us_field_int (event, "id") == us_debugger_get_event (debugger))
    us_row_add_flags (row, US_ROW_SELECTED);
  if (us_debugger_is_previewed (debugger, event))
    us_row_add_flags (row, US_ROW_PREVIEWED);
  add_event_actions (row, event);
}

void
us_describe_term (UsRow *row, JsonObject *term)
{
  if (*us_field_text (term, "name") != '\0')
    {
      us_row_add_text (row, US_TEXT_STRONG, "%s", us_field_text (term, "name"));
      us_row_add_text (row, US_TEXT_DIM, "=");
    }
  us_row_add_text (row, US_TEXT_TERM, "%s", us_field_text (term, "text"));
  us_describe_copy (row, term);
}

char *
us_unfold_term (JsonObject *term)
{
  if (us_field_count (term, "children") == 0)
    return NULL;
  return g_strconcat ("show term ", us_field_text (term, "term"), NULL);
}
