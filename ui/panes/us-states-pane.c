/* The states of the selected process, each with what changed and the message that led to it. */
#include "us-describe.h"
#include "us-panes.h"

#include <glib/gi18n-lib.h>

struct _UsStatesPane
{
  UsListPane parent_instance;
};

G_DEFINE_FINAL_TYPE (UsStatesPane, us_states_pane, US_TYPE_LIST_PANE)

static void
load (UsListPane *self)
{
  us_list_pane_load (
      self, us_command_show_states (us_debugger_get_process (us_pane_get_debugger (self))));
}

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  UsStateItem *state = US_REPLY_AS (UsStateItem, place->item);

  if (place->depth > 0)
    {
      us_describe_term (row, place->item);
      return;
    }
  if (*state->changes != '\0')
    {
      us_row_add_text (row, US_TEXT_STRONG, "%s", state->changes);
      us_row_add_detail (row, "%s", state->text);
    }
  else
    us_row_add_text (row, US_TEXT_TERM, "%s", state->text);
  if (*state->cause != '\0')
    us_row_add_text (row, US_TEXT_DIM, "— %s", state->cause);
  if (!state->done)
    us_row_add_flags (row, US_ROW_DIMMED);
  if (*state->part_origin != '\0')
    us_row_add_action (row, US_ROW_TERM_ORIGIN, _ ("Where Did the New Value Come From?"),
                       us_command_as_given (state->part_origin));
  else
    us_describe_origin (row, place->item, US_ROW_TERM_ORIGIN);
  us_row_add_action (row, US_ROW_COPY, _ ("Copy Term"), us_command_show_text (state->term));
  if (state->event != US_ABSENT)
    us_row_add_target (row, US_ROW_FOLLOW, _ ("Go to the Message"), US_ID, state->event);
}

static void
select_item (UsListPane *self, UsReply *item)
{
  if (*item->command != '\0')
    us_debugger_move (us_pane_get_debugger (self), us_command_as_given (item->command));
}

static void
us_states_pane_class_init (UsStatesPaneClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  list_class->depends_on = US_CHANGE_PROCESS;
  list_class->placeholder = N_ ("The selected process is no server, and has no receive loop");
  list_class->load = load;
  list_class->item_type = us_state_item_get_type ();
  list_class->unfold = us_unfold_term;
  list_class->describe = describe;
  list_class->select = select_item;
}

static void
us_states_pane_init (UsStatesPane *self)
{
}
