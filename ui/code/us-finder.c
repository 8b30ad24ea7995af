#include "us-finder.h"

#include "us-describe.h"
#include "us-link.h"
#include "us-widgets.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#define MAX_ROWS 60
#define CHOICE_KEY "us-choice" /* on a row: its detailed action */

static const struct
{
  const char *title;
  const char *hint;
} wordings[] = {
  [US_FIND_DEFINITION] = { N_ ("Find a Module or Function"), N_ ("Name, or module:name") },
  [US_FIND_IN_OUTLINE] = { N_ ("Outline"), N_ ("Name") },
  [US_FIND_TEXT] = { N_ ("Search All Files"), N_ ("Text") },
  [US_FIND_LINE] = { N_ ("Go to Line"), N_ ("Line number") },
  [US_FIND_VISIT] = { N_ ("Visits to This Line"), N_ ("An expression to print at each") },
  [US_FIND_ACTION] = { N_ ("Find an Action"), N_ ("Action") },
};

G_DECLARE_FINAL_TYPE (UsFinder, us_finder, US, FINDER, AdwWindow)

struct _UsFinder
{
  AdwWindow parent_instance;
  GtkEntry *entry;
  GtkListBox *list;
  GtkScrolledWindow *scroller;
  GtkLabel *summary;
  GtkWidget *previous, *next;
  UsDebugger *debugger; /* owned */
  UsFinderKind kind;
  char *file;
  int line;
  guint n_rows;
  guint first; /* the number of the visit in the first row */
  guint total; /* of what the engine found */
  char *asked; /* the command that the engine is answering */
  gboolean is_accepted;
};

G_DEFINE_FINAL_TYPE (UsFinder, us_finder, ADW_TYPE_WINDOW)

static const char *
get_text (UsFinder *self)
{
  return gtk_editable_get_text (GTK_EDITABLE (self->entry));
}

static void
choose (UsFinder *self, GtkListBoxRow *row)
{
  GtkWidget *parent = GTK_WIDGET (gtk_window_get_transient_for (GTK_WINDOW (self)));
  g_autoptr (GVariant) target = NULL;
  g_autofree char *action = NULL;

  if (row == NULL
      || !g_action_parse_detailed_name (g_object_get_data (G_OBJECT (row), CHOICE_KEY), &action,
                                        &target, NULL))
    return;
  gtk_window_destroy (GTK_WINDOW (self));
  if (!gtk_widget_activate_action_variant (parent, action, target))
    gtk_widget_activate_action (parent, "win.notify", "s", _ ("That cannot be done now."));
}

static GtkWidget *
new_label (const char *text, float align)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", align, "hexpand", TRUE, "ellipsize",
                       PANGO_ELLIPSIZE_END, "single-line-mode", TRUE, NULL);
}

/* @choice: (transfer full) */
static void
add_row (UsFinder *self, const char *title, const char *note, char *choice)
{
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "spacing", 12, NULL);
  GtkListBoxRow *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
  GtkWidget *aside = new_label (note, 1);

  gtk_widget_add_css_class (aside, "dim-label");
  gtk_box_append (box, new_label (title, 0));
  gtk_box_append (box, aside);
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
  g_object_set_data_full (G_OBJECT (row), CHOICE_KEY, choice, g_free);
  gtk_list_box_append (self->list, GTK_WIDGET (row));
  if (self->n_rows++ == 0)
    gtk_list_box_select_row (self->list, row);
}

static void
clear_rows (UsFinder *self)
{
  us_list_box_empty (self->list);
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
  self->n_rows = 0;
}

static char *
format_choice (const char *action, const char *target)
{
  g_autoptr (GVariant) value = g_variant_ref_sink (g_variant_new_string (target));

  return g_action_print_detailed_name (action, value);
}

/* What the window knows itself */

static void
add_action (UsFinder *self, GMenuModel *menu, int index, const char *heading)
{
  g_autoptr (GVariant) target = g_menu_model_get_item_attribute_value (menu, index, "target", NULL);
  g_autofree char *action = NULL;
  g_autofree char *label = NULL;
  g_autofree char *keys = NULL;
  g_autofree char *choice = NULL;
  g_autoptr (GString) title = g_string_new (heading);
  g_auto (GStrv) accelerators = NULL;
  GdkModifierType modifiers;
  guint key;

  if (!g_menu_model_get_item_attribute (menu, index, "action", "s", &action)
      || !g_menu_model_get_item_attribute (menu, index, "label", "s", &label))
    return;
  g_string_replace (g_string_append (title, label), "_", "", 0);
  if (!g_str_match_string (get_text (self), title->str, TRUE))
    return;
  choice = g_action_print_detailed_name (action, target);
  accelerators = gtk_application_get_accels_for_action (
      GTK_APPLICATION (g_application_get_default ()), choice);
  if (accelerators[0] != NULL && gtk_accelerator_parse (accelerators[0], &key, &modifiers))
    keys = gtk_accelerator_get_label (key, modifiers);
  add_row (self, title->str, keys, g_steal_pointer (&choice));
}

static void
add_actions (UsFinder *self, GMenuModel *menu, const char *heading)
{
  for (int i = 0; i < g_menu_model_get_n_items (menu); i++)
    {
      g_autoptr (GMenuModel) section = g_menu_model_get_item_link (menu, i, G_MENU_LINK_SECTION);
      g_autoptr (GMenuModel) submenu = g_menu_model_get_item_link (menu, i, G_MENU_LINK_SUBMENU);
      g_autofree char *label = NULL;

      if (section != NULL)
        add_actions (self, section, heading);
      else if (submenu != NULL && g_menu_model_get_item_attribute (menu, i, "label", "s", &label))
        {
          g_autofree char *inner = g_strconcat (label, ": ", NULL);

          add_actions (self, submenu, inner);
        }
      else
        add_action (self, menu, i, heading);
    }
}

static void
list_own (UsFinder *self)
{
  static const char *const menus[] = { "actions", "find", "code", "open", "primary" };
  guint64 line;

  clear_rows (self);
  for (guint i = 0; i < G_N_ELEMENTS (menus) && self->kind == US_FIND_ACTION; i++)
    add_actions (self, us_menu_get (menus[i]), "");
  if (self->kind == US_FIND_LINE
      && g_ascii_string_to_unsigned (get_text (self), 10, 1, G_MAXINT, &line, NULL))
    {
      g_autofree char *place = g_strdup_printf ("%s:%u", self->file, (guint)line);
      g_autofree char *name = g_path_get_basename (place);

      add_row (self, name, "", format_choice ("win.show-place", place));
    }
}

/* What the engine finds */

static char *
format_question (UsFinder *self)
{
  const char *text = get_text (self);
  UsCommandLine question;

  if (self->kind == US_FIND_VISIT)
    question = us_command_show_visits (self->file, self->line, *text != '\0' ? text : NULL);
  else if (self->kind == US_FIND_TEXT)
    question = us_command_search_code (text);
  else
    question =
        us_command_show_definitions (self->kind == US_FIND_IN_OUTLINE ? self->file : NULL, text);
  return us_command_to_string (us_command_add_page (question, self->first, MAX_ROWS));
}

static void
add_found (UsFinder *self, UsBreakpointItem *item)
{
  g_autofree char *where = us_format_place (&item->reply);
  g_autofree char *place = us_link_to (&item->reply);
  const char *process = us_label_table_get (us_debugger_get_labels (self->debugger), item->process);
  g_autofree char *visit =
      g_strdup_printf (_ ("visit %u, by %s"), self->first + self->n_rows + 1, process);
  const char *title = *item->printed != '\0' ? item->printed : item->text;

  if (self->kind == US_FIND_VISIT)
    add_row (self, title, *item->not_printed != '\0' ? item->not_printed : visit,
             format_choice ("run.move", item->command));
  else
    add_row (self, *item->name != '\0' ? item->name : title, where,
             format_choice ("win.show-place", place));
}

static void search (UsFinder *self);

static void
answered (gpointer finder, UsPageReply *reply)
{
  UsFinder *self = finder;
  g_autofree char *asked = g_steal_pointer (&self->asked);
  g_autofree char *wanted = format_question (self);
  g_autoptr (GPtrArray) items = us_reply_read_page (&reply->reply, us_breakpoint_item_get_type ());
  g_autofree char *summary =
      g_strdup_printf (_ ("%u to %u of %u. Page Down shows more."), self->first + 1,
                       self->first + items->len, reply->total);

  if (!g_str_equal (asked, wanted))
    {
      search (self);
      return;
    }
  clear_rows (self);
  self->total = reply->total;
  gtk_widget_set_visible (self->previous, self->first > 0);
  gtk_widget_set_visible (self->next, self->first + items->len < reply->total);
  for (guint i = 0; i < items->len; i++)
    add_found (self, items->pdata[i]);
  if (*get_text (self) == '\0' && self->kind == US_FIND_TEXT)
    gtk_label_set_text (self->summary, "");
  else if (items->len == 0)
    gtk_label_set_text (self->summary, reply->ok ? _ ("Nothing was found") : reply->error);
  else
    gtk_label_set_text (self->summary, items->len < reply->total ? summary : "");
  if (self->is_accepted && items->len > 0)
    choose (self, gtk_list_box_get_selected_row (self->list));
  else
    self->is_accepted = FALSE;
}

/* One question at a time: the text may have changed again by the reply. */
static void
search (UsFinder *self)
{
  if (self->kind == US_FIND_ACTION || self->kind == US_FIND_LINE)
    list_own (self);
  else if (self->asked == NULL)
    {
      self->asked = format_question (self);
      us_debugger_ask (self->debugger, self, answered, us_command_as_given (self->asked));
    }
}

static void
text_changed (UsFinder *self)
{
  self->first = 0;
  search (self);
}

static void
accept_choice (UsFinder *self)
{
  self->is_accepted = self->asked != NULL;
  if (!self->is_accepted)
    choose (self, gtk_list_box_get_selected_row (self->list));
}

/* The focus stays in the entry. */
static void
move_action (GtkWidget *finder, const char *name, GVariant *distance)
{
  UsFinder *self = US_FINDER (finder);
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);
  graphene_rect_t box;

  if (row != NULL)
    row = gtk_list_box_get_row_at_index (self->list, gtk_list_box_row_get_index (row)
                                                         + g_variant_get_int32 (distance));
  if (row == NULL || !gtk_widget_compute_bounds (GTK_WIDGET (row), GTK_WIDGET (self->list), &box))
    return;
  gtk_list_box_select_row (self->list, row);
  gtk_adjustment_clamp_page (gtk_scrolled_window_get_vadjustment (self->scroller), box.origin.y,
                             box.origin.y + box.size.height);
}

static void
turn_action (GtkWidget *finder, const char *name, GVariant *distance)
{
  UsFinder *self = US_FINDER (finder);
  gint64 first = self->first + (gint64)g_variant_get_int32 (distance) * MAX_ROWS;

  if (first < 0 || first >= self->total)
    return;
  self->first = first;
  search (self);
}

void
us_finder_present (GtkWidget *widget, UsDebugger *debugger, UsFinderKind kind, const char *file,
                   int line)
{
  UsFinder *self =
      g_object_new (us_finder_get_type (), "transient-for", gtk_widget_get_root (widget), "title",
                    _ (wordings[kind].title), NULL);

  self->debugger = g_object_ref (debugger);
  self->kind = kind;
  self->file = g_strdup (file != NULL ? file : "");
  self->line = line;
  gtk_entry_set_placeholder_text (self->entry, _ (wordings[kind].hint));
  search (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  gtk_window_present (GTK_WINDOW (self));
}

static void
us_finder_finalize (GObject *object)
{
  UsFinder *self = US_FINDER (object);

  g_object_unref (self->debugger);
  g_free (self->file);
  g_free (self->asked);
  G_OBJECT_CLASS (us_finder_parent_class)->finalize (object);
}

static void
us_finder_class_init (UsFinderClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = us_finder_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, US_RESOURCES "us-finder.ui");
  gtk_widget_class_bind_template_child (widget_class, UsFinder, entry);
  gtk_widget_class_bind_template_child (widget_class, UsFinder, list);
  gtk_widget_class_bind_template_child (widget_class, UsFinder, scroller);
  gtk_widget_class_bind_template_child (widget_class, UsFinder, summary);
  gtk_widget_class_bind_template_child (widget_class, UsFinder, previous);
  gtk_widget_class_bind_template_child (widget_class, UsFinder, next);
  gtk_widget_class_bind_template_callback (widget_class, text_changed);
  gtk_widget_class_bind_template_callback (widget_class, accept_choice);
  gtk_widget_class_bind_template_callback (widget_class, choose);
  gtk_widget_class_install_action (widget_class, "finder.move", "i", move_action);
  gtk_widget_class_install_action (widget_class, "finder.turn", "i", turn_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Down, 0, "finder.move", "i", 1);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Up, 0, "finder.move", "i", -1);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Page_Down, 0, "finder.turn", "i", 1);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Page_Up, 0, "finder.turn", "i", -1);
}

static void
us_finder_init (UsFinder *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
