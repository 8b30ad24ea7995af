#include "us-widgets.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

void
us_widget_set_label (GtkWidget *widget, const char *label)
{
  gtk_widget_set_tooltip_text (widget, label);
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  -1);
}

void
us_drop_down_set_label (GtkDropDown *drop_down, const char *label)
{
  gtk_accessible_update_property (
      GTK_ACCESSIBLE (gtk_widget_get_first_child (GTK_WIDGET (drop_down))),
      GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
}

void
us_widget_set_css_class (GtkWidget *widget, const char *css_class, gboolean is_set)
{
  if (is_set)
    gtk_widget_add_css_class (widget, css_class);
  else
    gtk_widget_remove_css_class (widget, css_class);
}

GtkWidget *
us_tool_new (GType type, const char *icon_name, const char *label, const char *action)
{
  GtkWidget *tool = g_object_new (type, "icon-name", icon_name, "has-frame", FALSE, NULL);

  us_widget_set_label (tool, label);
  if (action != NULL)
    gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (tool), action);
  return tool;
}

GMenuItem *
us_menu_item_new (const char *label, const char *action, GVariant *target)
{
  g_autoptr (GString) escaped = g_string_new (label);
  GMenuItem *item;

  g_string_replace (escaped, "_", "__", 0);
  item = g_menu_item_new (escaped->str, NULL);
  g_menu_item_set_action_and_target_value (item, action, target);
  return item;
}

void
us_menu_append (GMenu *menu, const char *label, const char *action, const char *target)
{
  g_autoptr (GMenuItem) item = us_menu_item_new (label, action, g_variant_new_string (target));

  g_menu_append_item (menu, item);
}

GMenuModel *
us_menu_get (const char *id)
{
  return G_MENU_MODEL (
      gtk_application_get_menu_by_id (GTK_APPLICATION (g_application_get_default ()), id));
}

GtkWidget *
us_code_entry_new (const char *label)
{
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "placeholder-text", label, "hexpand", TRUE,
                                   "width-chars", 4, "truncate-multiline", TRUE, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (entry), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gtk_widget_add_css_class (entry, "monospace");
  return entry;
}

void
us_actionable_set (GtkWidget *button, const char *action, GVariant *target)
{
  GtkActionable *actionable = GTK_ACTIONABLE (button);

  /* GTK would check the new target's type against the old action. */
  if (g_strcmp0 (gtk_actionable_get_action_name (actionable), action) != 0)
    gtk_actionable_set_action_name (actionable, NULL);
  gtk_actionable_set_action_target_value (actionable, target);
  gtk_actionable_set_action_name (actionable, action);
}

GtkWidget *
us_paragraph_new (const char *text, const char *css_class)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "wrap-mode",
                                   PANGO_WRAP_WORD_CHAR, "xalign", 0.0, "hexpand", TRUE, NULL);

  if (css_class != NULL)
    gtk_widget_add_css_class (label, css_class);
  return label;
}

void
us_list_box_empty (GtkListBox *list)
{
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (list, 0)) != NULL;)
    gtk_list_box_remove (list, GTK_WIDGET (row));
}

GtkWidget *
us_plain_row_new (const char *title, const char *subtitle)
{
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "activatable", TRUE,
                                 "title-lines", 1, "subtitle-lines", 2, NULL);

  /* Only now, since the text would be read as markup while the row is being constructed. */
  g_object_set (row, "title", title, "subtitle", subtitle, NULL);
  return row;
}

GtkWidget *
us_choice_row_new (const char *title, const char *subtitle)
{
  GtkWidget *row = us_plain_row_new (title, subtitle);

  adw_action_row_add_suffix (ADW_ACTION_ROW (row),
                             gtk_image_new_from_icon_name ("go-next-symbolic"));
  return row;
}

char *
us_chooser_finish (GtkFileChooserNative **chooser, int response)
{
  g_autoptr (GtkFileChooserNative) owned = g_steal_pointer (chooser);
  g_autoptr (GFile) file = gtk_file_chooser_get_file (GTK_FILE_CHOOSER (owned));

  return response == GTK_RESPONSE_ACCEPT && file != NULL ? g_file_get_path (file) : NULL;
}

static void
export_path_chosen (GtkFileChooserNative *chooser, int response, gpointer data)
{
  g_autoptr (GtkWidget) widget = data;
  const char *action = g_object_get_data (G_OBJECT (chooser), "action");
  g_autofree char *path = us_chooser_finish (&chooser, response);

  if (path != NULL)
    gtk_widget_activate_action (widget, action, "^ay", path);
}

void
us_ask_export_path (GtkWidget *widget, const char *title, const char *name, const char *action)
{
  GtkFileChooserNative *chooser =
      gtk_file_chooser_native_new (title, GTK_WINDOW (gtk_widget_get_root (widget)),
                                   GTK_FILE_CHOOSER_ACTION_SAVE, _ ("_Export"), NULL);

  g_object_set_data (G_OBJECT (chooser), "action", (gpointer)g_intern_string (action));
  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), name);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  g_signal_connect (chooser, "response", G_CALLBACK (export_path_chosen), g_object_ref (widget));
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}
