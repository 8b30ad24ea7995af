#pragma once

#include <gtk/gtk.h>

/* Small things that many widgets do. */

#define US_RESOURCES "/org/unsend/Unsend/"

/* Names a widget that shows no text: its tooltip, and what a screen reader says. */
void us_widget_set_label (GtkWidget *widget, const char *label);

void us_widget_set_css_class (GtkWidget *widget, const char *css_class, gboolean is_set);

/* A flat icon button for a pane's tools.
 * @type: GTK_TYPE_BUTTON, or one that has the same "icon-name"
 * @action: (nullable): a detailed action name */
GtkWidget *us_tool_new (GType type, const char *icon_name, const char *label, const char *action);

/* An item whose @label is shown as it is: an underscore in it is no mnemonic. */
GMenuItem *us_menu_item_new (const char *label, const char *action, GVariant *target);
void us_menu_append (GMenu *menu, const char *label, const char *action, const char *target);

/* Returns: (transfer none): a menu of resources/ui/gtk/menus.ui. */
GMenuModel *us_menu_get (const char *id);

/* A narrow entry for Erlang text. */
GtkWidget *us_code_entry_new (const char *label);

/* Gives a button another action. @target: (nullable) */
void us_actionable_set (GtkWidget *button, const char *action, GVariant *target);

/* Plain text that wraps. @css_class: (nullable) */
GtkWidget *us_paragraph_new (const char *text, const char *css_class);

void us_list_box_empty (GtkListBox *list);

/* An AdwActionRow that can be activated. Both texts are plain. */
GtkWidget *us_plain_row_new (const char *title, const char *subtitle);

/* The same, for one that leads somewhere. */
GtkWidget *us_choice_row_new (const char *title, const char *subtitle);

/* Takes the answer of @chooser, which it frees and sets to NULL.
 * Returns: (transfer full) (nullable): the path that was chosen. */
char *us_chooser_finish (GtkFileChooserNative **chooser, int response);

/* Asks where to export to, and offers @name. Then it activates @action on @widget, with the path as
 * a byte string. */
void us_ask_export_path (GtkWidget *widget, const char *title, const char *name,
                         const char *action);

/* A screen reader meets the button inside it, which GTK leaves without a name. */
void us_drop_down_set_label (GtkDropDown *drop_down, const char *label);
