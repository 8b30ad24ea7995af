#include "us-describe.h"
#include "us-panes.h"

#include <glib/gi18n-lib.h>

struct _UsDetailsPane
{
  UsListPane parent_instance;
};

G_DEFINE_FINAL_TYPE (UsDetailsPane, us_details_pane, US_TYPE_LIST_PANE)

static void
add_fact (GPtrArray *facts, const char *fact, gint64 process)
{
  UsReply *item = us_reply_new (US_TYPE_REPLY, NULL);

  item->text = fact;
  item->process = process;
  g_ptr_array_add (facts, item);
}

static void
add_relations (GPtrArray *facts, const UsInts *processes, const char *relation)
{
  for (guint i = 0; i < processes->length; i++)
    add_fact (facts, relation, processes->items[i]);
}

static void
process_shown (gpointer pane, UsProcessItem *process)
{
  g_autoptr (GPtrArray) facts = g_ptr_array_new_with_free_func (g_object_unref);
  UsReply *state = process->state;

  if (state != NULL)
    {
      state->name = _ ("State");
      g_ptr_array_add (facts, g_object_ref (state));
    }
  if (process->trap_exit)
    add_fact (facts, _ ("This process traps exits"), US_ABSENT);
  if (process->parent != US_ABSENT)
    add_fact (facts, _ ("spawned it"), process->parent);
  /* Translators: these follow the number of another process. */
  add_relations (facts, &process->links, _ ("is linked to it"));
  add_relations (facts, &process->monitored_by, _ ("monitors it"));
  add_relations (facts, &process->monitors, _ ("is monitored by it"));
  us_list_pane_load_items (pane, facts);
}

static void
load (UsListPane *self)
{
  UsDebugger *debugger = us_pane_get_debugger (self);

  us_debugger_ask (debugger, self, process_shown,
                   us_command_show_process (us_debugger_get_process (debugger)));
}

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  if (*place->item->term == '\0')
    {
      us_row_set_process (row, place->item->process);
      us_row_add_text (row, US_TEXT_PLAIN, "%s", place->item->text);
    }
  else
    us_describe_term (row, place->item);
}

static void
select_item (UsListPane *self, UsReply *item)
{
  if (item->process != US_ABSENT)
    us_debugger_select_process (us_pane_get_debugger (self), item->process);
}

static void
us_details_pane_class_init (UsDetailsPaneClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  list_class->depends_on = US_CHANGE_PROCESS;
  list_class->placeholder = N_ ("No links, monitors or server state");
  list_class->load = load;
  list_class->unfold = us_unfold_term;
  list_class->describe = describe;
  list_class->select = select_item;
}

static void
us_details_pane_init (UsDetailsPane *self)
{
}
