#include "us-describe.h"

#include <glib/gi18n-lib.h>

char *
us_format_number (gint64 number)
{
  return g_strdup_printf (number >= US_FIRST_SYSTEM_NUMBER ? "s" US_ID : US_ID,
                          number % US_FIRST_SYSTEM_NUMBER);
}

char *
us_format_place (UsReply *item)
{
  g_autofree char *name = g_filename_display_basename (item->file);

  if (*item->file == '\0' || item->line == US_ABSENT)
    return g_strdup ("");
  return g_strdup_printf ("%s:%u", name, us_count (item->line));
}

void
us_describe_rollback (UsRow *row, gint64 event, const char *format, ...)
{
  US_FORMAT (what, format);
  /* Translators: %s is an action, such as "send 16". */
  g_autofree char *label = g_strdup_printf (_ ("Roll back %s"), what);

  if (event == US_ABSENT)
    return;
  us_row_add_action (row, US_ROW_ROLL, label, us_command_roll_event (event));
  us_row_add_action (row, US_ROW_BACKTRACK, _ ("Backtrack to Before It"),
                     us_command_backtrack_to (event));
}

void
us_describe_node (UsRow *row, UsReply *item)
{
  if (!g_str_equal (item->node, "nonode@nohost"))
    us_row_add_text (row, US_TEXT_ASIDE, "%s", item->node);
}

void
us_describe_origin (UsRow *row, UsReply *item, UsRowAction action)
{
  const char *label = _ ("Where Did This Come From?");

  if (*item->origin != '\0')
    us_row_add_action (row, action, label, us_command_as_given (item->origin));
  else if (item->message != US_ABSENT)
    us_row_add_action (row, action, label,
                       us_command_origin_event (item->id != US_ABSENT ? item->id : item->event));
}

void
us_describe_copy (UsRow *row, UsReply *item)
{
  us_describe_origin (row, item, item->message == US_ABSENT ? US_ROW_TERM_ORIGIN : US_ROW_ORIGIN);
  if (*item->term != '\0')
    us_row_add_action (row, US_ROW_COPY, _ ("Copy Term"), us_command_show_text (item->term));
}

void
us_describe_deciding (UsRow *row)
{
  us_row_add_flags (row, US_ROW_DECIDES);
  us_row_set_icon (row, "us-branch-symbolic", _ ("The Deciding Race"));
  us_row_add_detail (row, "%s", _ ("This is in the race that decides the failure."));
}

static void
add_event_actions (UsRow *row, UsEventItem *event)
{
  const char *action = event->action;
  /* Translators: %s is an action, such as "receive 12". */
  g_autofree char *replay = g_strdup_printf (_ ("Replay %s"), action);

  if (event->done)
    us_describe_rollback (row, event->id, "%s", action);
  else
    us_row_add_action (row, US_ROW_REPLAY, replay, us_command_replay_event (event->id));
  if (*event->race != '\0')
    us_row_add_action (row, US_ROW_BRANCH, _ ("Take the Other Side of the Race"),
                       us_command_as_given (event->race));
  if (g_str_equal (event->kind, "output") || g_str_equal (event->kind, "exit"))
    us_row_add_action (row, US_ROW_WHY, _ ("Why Did This Happen?"), us_command_why (event->id));
  us_row_add_action (row, US_ROW_ONLY, _ ("Only What Led to This"), us_command_only (event->id));
  if (event->partner != US_ABSENT)
    us_row_add_target (row, US_ROW_FOLLOW,
                       event->from != US_ABSENT ? _ ("Go to the Sender") : _ ("Go to the Receiver"),
                       US_ID, event->partner);
  us_describe_copy (row, &event->reply);
}

void
us_describe_event (UsRow *row, UsEventItem *event, UsDebugger *debugger)
{
  g_autofree char *place = us_format_place (&event->reply);
  g_autofree char *message = us_format_number (event->message);

  us_row_add_text (row, US_TEXT_SENTENCE, "%s", event->text);
  us_row_add_detail (row, "%s", place);
  if (event->message != US_ABSENT)
    /* Translators: short for "message", before its number. */
    us_row_set_note (row, _ ("msg %s"), message);
  if (!event->done)
    us_row_add_flags (row, US_ROW_DIMMED);
  if (event->crashed)
    us_row_add_flags (row, US_ROW_FAILED);
  if (event->decides)
    us_describe_deciding (row);
  if (event->dropped)
    {
      us_row_add_detail (row, "%s", _ ("The run has since taken another way."));
      return;
    }

  if (event->id == us_debugger_get_event (debugger))
    us_row_add_flags (row, US_ROW_SELECTED);
  if (us_debugger_is_previewed (debugger, event))
    us_row_add_flags (row, US_ROW_PREVIEWED);
  add_event_actions (row, event);
}

void
us_describe_term (UsRow *row, UsReply *term)
{
  if (*term->name != '\0')
    {
      us_row_add_text (row, US_TEXT_STRONG, "%s", term->name);
      us_row_add_text (row, US_TEXT_DIM, "=");
    }
  us_row_add_text (row, US_TEXT_TERM, "%s", term->text);
  us_describe_copy (row, term);
}

char *
us_unfold_term (UsReply *term)
{
  if (term->children == 0)
    return NULL;
  return us_command_to_string (us_command_show_term (term->term));
}
