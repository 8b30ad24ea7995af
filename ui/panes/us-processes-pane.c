#include "us-callbacks.h"
#include "us-describe.h"
#include "us-panes.h"
#include "us-settings.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

struct _UsProcessesPane
{
  UsListPane parent_instance;
  GString *folded; /* process numbers, each between commas */
};

G_DEFINE_FINAL_TYPE (UsProcessesPane, us_processes_pane, US_TYPE_LIST_PANE)

static void
load (UsListPane *self)
{
  gboolean as_tree = g_settings_get_boolean (us_settings_get (), "process-tree");
  gboolean only_alive = g_settings_get_boolean (us_settings_get (), "only-alive");

  us_list_pane_load (
      self, us_command_show_processes (as_tree, only_alive, US_PROCESSES_PANE (self)->folded->str));
}

static void
set_unfolded (UsListPane *self, UsReply *item, gboolean unfolded)
{
  GString *folded = US_PROCESSES_PANE (self)->folded;
  g_autofree char *own = g_strdup_printf ("," US_ID ",", item->process);

  g_string_replace (folded, own, "", 0);
  if (!unfolded)
    g_string_append (folded, own);
  load (self);
}

static void
describe_branch (UsProcessesPane *self, UsRow *row, UsProcessItem *process)
{
  g_autofree char *own = g_strdup_printf ("," US_ID ",", process->process);

  us_row_set_depth (row, process->depth);
  if (process->supervises)
    us_row_add_flags (row,
                      strstr (self->folded->str, own) != NULL ? US_ROW_FOLDED : US_ROW_UNFOLDED);
  else if (g_settings_get_boolean (us_settings_get (), "process-tree"))
    us_row_add_flags (row, US_ROW_LEAF);
  if (process->restarts > 0)
    us_row_add_text (row, US_TEXT_ASIDE,
                     ngettext ("restarted %u time", "restarted %u times", process->restarts),
                     process->restarts);
}

static void
describe_state (UsRow *row, UsProcessItem *process)
{
  g_autofree char *where = us_format_place (&process->reply);

  if (process->crashed)
    {
      us_row_add_flags (row, US_ROW_FAILED);
      us_row_set_icon (row, "dialog-warning-symbolic", _ ("Crashed"));
      us_row_add_text (row, US_TEXT_DIM, "%s", process->reason);
      us_row_add_detail (row, _ ("Crashed: %s"), process->reason);
    }
  else if (g_str_equal (process->status, "exited"))
    {
      us_row_add_flags (row, US_ROW_DIMMED);
      us_row_set_icon (row, "object-select-symbolic", _ ("Exited"));
      us_row_add_detail (row, "%s", _ ("Exited"));
    }
  else if (g_str_equal (process->status, "blocked"))
    {
      us_row_set_icon (row, "media-playback-pause-symbolic", _ ("Blocked"));
      if (!process->library)
        us_row_add_text (row, US_TEXT_DIM, "%s", where);
      us_row_add_detail (row, _ ("Waits at %s"), where);
    }
  else
    {
      us_row_set_icon (row, "us-continue-symbolic", _ ("Ready"));
      us_row_add_detail (row, "%s", _ ("Ready"));
    }
}

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  UsDebugger *debugger = us_pane_get_debugger (self);
  UsProcessItem *process = US_REPLY_AS (UsProcessItem, place->item);
  gint64 number = process->process;
  g_autofree char *name = us_format_number (number);
  guint n_messages = process->mailbox;
  gboolean is_erlang = !g_str_equal (us_debugger_get_status (debugger)->language, "while");

  us_row_set_process (row, number);
  if (!is_erlang)
    us_row_add_text (row, US_TEXT_PLAIN, "%s", process->function);
  else
    us_row_add_text (row, US_TEXT_STRONG, "%s",
                     us_label_table_get (us_debugger_get_labels (debugger), number));
  us_row_add_detail (row, "%s", process->function);
  us_describe_node (row, &process->reply);
  describe_branch (US_PROCESSES_PANE (self), row, process);
  describe_state (row, process);
  if (n_messages > 0)
    {
      us_row_set_note (row, "✉ %u", n_messages);
      us_row_add_detail (row, ngettext ("%u message waiting", "%u messages waiting", n_messages),
                         n_messages);
    }
  if (number == us_debugger_get_process (debugger))
    us_row_add_flags (row, US_ROW_SELECTED);
  if (us_debugger_is_process_previewed (debugger, number))
    us_row_add_flags (row, US_ROW_PREVIEWED);
  us_describe_rollback (row, process->spawn, "spawn %s", name);
  if (is_erlang
      && (g_str_equal (process->status, "ready") || g_str_equal (process->status, "blocked")))
    us_row_add_action (row, US_ROW_KILL, _ ("Kill Process"), us_command_fault_kill (number));
}

static void
select_item (UsListPane *self, UsReply *item)
{
  us_debugger_select_process (us_pane_get_debugger (self), item->process);
}

static void
refresh (UsPane *pane, UsChange changes)
{
  if (changes & US_CHANGE_PROGRAM)
    g_string_truncate (US_PROCESSES_PANE (pane)->folded, 0);
  US_PANE_CLASS (us_processes_pane_parent_class)->refresh (pane, changes);
  if (changes & US_CHANGE_PROCESS)
    us_list_pane_find (pane, us_debugger_get_process (us_pane_get_debugger (pane)));
}

static void
finalize (GObject *object)
{
  g_string_free (US_PROCESSES_PANE (object)->folded, TRUE);
  G_OBJECT_CLASS (us_processes_pane_parent_class)->finalize (object);
}

static void
us_processes_pane_class_init (UsProcessesPaneClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  US_PANE_CLASS (klass)->refresh = refresh;
  list_class->placeholder = N_ ("No processes");
  G_OBJECT_CLASS (klass)->finalize = finalize;
  list_class->search_label = N_ ("Filter Processes");
  list_class->set_unfolded = set_unfolded;
  list_class->load = load;
  list_class->item_type = us_process_item_get_type ();
  list_class->describe = describe;
  list_class->select = select_item;
}

static void
us_processes_pane_init (UsProcessesPane *self)
{
  GtkBox *tools = g_object_new (GTK_TYPE_BOX, NULL);

  self->folded = g_string_new (NULL);
  gtk_box_append (tools, us_tool_new (GTK_TYPE_TOGGLE_BUTTON, "us-filter-symbolic",
                                      _ ("Only Living Processes"), "app.only-alive"));
  gtk_box_append (tools, us_tool_new (GTK_TYPE_TOGGLE_BUTTON, "us-tree-symbolic",
                                      _ ("Supervision Tree"), "app.process-tree"));
  g_object_set (self, "tools", tools, NULL);
  us_connect (us_settings_get (), "changed::only-alive", us_list_pane_reload, self);
  us_connect (us_settings_get (), "changed::process-tree", us_list_pane_reload, self);
}
