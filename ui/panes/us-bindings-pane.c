#include "us-describe.h"
#include "us-panes.h"

#include <glib/gi18n-lib.h>

struct _UsBindingsPane
{
  UsListPane parent_instance;
};

G_DEFINE_FINAL_TYPE (UsBindingsPane, us_bindings_pane, US_TYPE_LIST_PANE)

static void
load (UsListPane *self)
{
  UsFrameChoice frame = us_debugger_get_frame (us_pane_get_debugger (self));

  us_list_pane_load (self, us_command_show_variables (frame));
}

static void
add_variable_actions (UsRow *row, UsReply *variable, UsDebugger *debugger)
{
  const char *name = variable->name;
  const char *text = variable->text;
  UsFrameChoice frame = us_debugger_get_frame (debugger);
  g_autofree char *roll_label = g_strdup_printf (_ ("Roll back variable %s"), name);
  g_autofree char *edit_label = g_strdup_printf (_ ("Edit %s"), name);

  us_row_add_action (row, US_ROW_ROLL, roll_label, us_command_roll_variable (frame, name));
  us_row_add_prompt (row, edit_label, us_command_edit (frame, name),
                     strstr (text, "…") == NULL ? text : "");
  us_row_add_action (row, US_ROW_WATCH, _ ("Stop When It Changes"),
                     us_command_break_variable (name));
}

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  UsStateItem *variable = US_REPLY_AS (UsStateItem, place->item);

  if (place->depth == 0)
    add_variable_actions (row, place->item, us_pane_get_debugger (self));
  if (*variable->changes == '\0')
    {
      us_describe_term (row, place->item);
      return;
    }
  us_row_add_text (row, US_TEXT_STRONG, "%s", variable->name);
  /* Translators: "New = State, but total: 0 → 5". */
  us_row_add_text (row, US_TEXT_DIM, _ ("= %s, but"), variable->made_from);
  us_row_add_text (row, US_TEXT_TERM, "%s", variable->changes);
  us_row_add_detail (row, "%s", variable->text);
  us_describe_copy (row, place->item);
}

static void
us_bindings_pane_class_init (UsBindingsPaneClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  list_class->depends_on = US_CHANGE_FRAME;
  list_class->placeholder = N_ ("No variables");
  list_class->load = load;
  list_class->item_type = us_state_item_get_type ();
  list_class->unfold = us_unfold_term;
  list_class->describe = describe;
}

static void
us_bindings_pane_init (UsBindingsPane *self)
{
}
