#include "us-branch-button.h"

#include "us-callbacks.h"
#include "us-comparison.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

struct _UsBranchButton
{
  AdwBin parent_instance;
  GtkMenuButton *button;
  AdwButtonContent *content;
  GtkListBox *list;
  UsDebugger *debugger; /* owned */
};

G_DEFINE_FINAL_TYPE (UsBranchButton, us_branch_button, ADW_TYPE_BIN)

static void
add_button (AdwActionRow *row, const char *icon, const char *label, const char *action,
            guint branch)
{
  GtkWidget *button = us_tool_new (GTK_TYPE_BUTTON, icon, label, NULL);

  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  us_actionable_set (button, action, g_variant_new_uint32 (branch));
  adw_action_row_add_suffix (row, button);
}

static GtkWidget *
create_row (UsBranchItem *branch)
{
  guint id = branch->branch;
  gboolean is_current = branch->current;
  g_autofree char *title = g_strdup_printf (_ ("Branch %u: %s"), id, branch->outcome);
  g_autofree char *compare = g_strdup_printf (_ ("Compare with branch %u"), id);
  g_autofree char *delete = g_strdup_printf (_ ("Delete branch %u"), id);
  g_autofree char *in_full = g_strjoin ("\n", title, branch->origin, NULL);
  AdwActionRow *row = ADW_ACTION_ROW (us_plain_row_new (title, branch->origin));
  GtkWidget *mark = gtk_image_new_from_icon_name ("object-select-symbolic");

  adw_action_row_set_subtitle_lines (row, 1);
  gtk_widget_set_tooltip_text (GTK_WIDGET (row), in_full);
  gtk_widget_set_opacity (mark, is_current ? 1 : 0);
  adw_action_row_add_prefix (row, mark);
  gtk_accessible_update_state (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_STATE_SELECTED, is_current, -1);
  us_actionable_set (GTK_WIDGET (row), "branch.go", g_variant_new_uint32 (id));
  if (!is_current)
    {
      add_button (row, "view-dual-symbolic", compare, "branch.compare", id);
      add_button (row, "user-trash-symbolic", delete, "branch.delete", id);
    }
  return GTK_WIDGET (row);
}

static void
branches_shown (gpointer button, UsBranchesReply *reply)
{
  UsBranchButton *self = button;

  us_list_box_empty (self->list);
  for (guint i = 0; i < reply->branches.length; i++)
    gtk_list_box_append (self->list, create_row (reply->branches.items[i]));
  gtk_widget_child_focus (GTK_WIDGET (self->list), GTK_DIR_TAB_FORWARD);
}

static void
list_branches (UsBranchButton *self)
{
  us_debugger_ask (self->debugger, self, branches_shown, us_command_show_branches ());
}

static void
go_action (GtkWidget *button, const char *name, GVariant *id)
{
  UsBranchButton *self = US_BRANCH_BUTTON (button);

  gtk_menu_button_popdown (self->button);
  us_debugger_move (self->debugger, us_command_branch_go (g_variant_get_uint32 (id)));
}

static void
compare_action (GtkWidget *button, const char *name, GVariant *id)
{
  UsBranchButton *self = US_BRANCH_BUTTON (button);

  gtk_menu_button_popdown (self->button);
  us_comparison_present (GTK_WINDOW (gtk_widget_get_root (button)), self->debugger,
                         g_variant_get_uint32 (id));
}

static void
delete_action (GtkWidget *button, const char *name, GVariant *id)
{
  UsBranchButton *self = US_BRANCH_BUTTON (button);

  us_debugger_move (self->debugger, us_command_branch_delete (g_variant_get_uint32 (id)));
  list_branches (self);
}

static void
debugger_changed (UsBranchButton *self, UsChange changes)
{
  UsStatusReply *status = us_debugger_get_status (self->debugger);
  g_autofree char *label = g_strdup_printf (_ ("Branch %u"), status->branch);

  if (!(changes & US_CHANGE_RUN))
    return;
  adw_button_content_set_label (self->content, label);
  if (status->other_branches == 0)
    gtk_menu_button_popdown (self->button);
  gtk_widget_set_visible (GTK_WIDGET (self), status->other_branches > 0);
}

void
us_branch_button_attach (UsBranchButton *self, UsDebugger *debugger)
{
  self->debugger = g_object_ref (debugger);
  us_connect (debugger, "changed", debugger_changed, self);
}

void
us_branch_button_open (UsBranchButton *self)
{
  if (gtk_widget_get_visible (GTK_WIDGET (self)))
    gtk_menu_button_popup (self->button);
}

static void
us_branch_button_finalize (GObject *object)
{
  g_clear_object (&US_BRANCH_BUTTON (object)->debugger);
  G_OBJECT_CLASS (us_branch_button_parent_class)->finalize (object);
}

static void
us_branch_button_class_init (UsBranchButtonClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = us_branch_button_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, US_RESOURCES "us-branch-button.ui");
  gtk_widget_class_bind_template_child (widget_class, UsBranchButton, button);
  gtk_widget_class_bind_template_child (widget_class, UsBranchButton, content);
  gtk_widget_class_bind_template_child (widget_class, UsBranchButton, list);
  gtk_widget_class_bind_template_callback (widget_class, list_branches);
  gtk_widget_class_install_action (widget_class, "branch.go", "u", go_action);
  gtk_widget_class_install_action (widget_class, "branch.compare", "u", compare_action);
  gtk_widget_class_install_action (widget_class, "branch.delete", "u", delete_action);
}

static void
us_branch_button_init (UsBranchButton *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
