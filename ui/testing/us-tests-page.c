#include "us-tests-page.h"

#include "us-call-dialog.h"
#include "us-callbacks.h"
#include "us-describe.h"
#include "us-open-command.h"
#include "us-search-limits.h"
#include "us-test-list.h"
#include "us-test-table.h"
#include "us-widgets.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

/* The list has the rest. */
#define MAX_CARDS 30
#define UPDATE_INTERVAL_MS 150

struct _UsTestsPage
{
  GtkBox parent_instance;
  UsTestList *list;
  GtkEditable *filter;
  GtkToggleButton *only_failed;
  GtkSpinButton *seconds;
  UsSearchLimits *limits;
  GtkLabel *summary;
  GtkProgressBar *progress;
  GtkListBox *cards;
  AdwStatusPage *hint;
  UsDebugger *debugger; /* owned */
  UsTestTable *table;
  char *command, *path; /* of the project */
  char *asked;          /* the command whose tests are being listed */
  gboolean needs_call;
  gboolean is_running, has_results;
  guint update_source;
};

G_DEFINE_FINAL_TYPE (UsTestsPage, us_tests_page, GTK_TYPE_BOX)

static void
show_rows (UsTestsPage *self)
{
  g_autoptr (GPtrArray) rows =
      us_test_table_list_rows (self->table, gtk_toggle_button_get_active (self->only_failed),
                               gtk_editable_get_text (self->filter));

  us_list_pane_load_items (self->list, rows);
}

static void
add_line (GtkBox *card, const char *text, const char *css_class)
{
  GtkWidget *label;

  if (*text == '\0')
    return;
  label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                        PANGO_WRAP_WORD_CHAR, "lines", 12, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  gtk_widget_add_css_class (label, css_class);
  gtk_box_append (card, label);
}

static GtkWidget *
new_card (UsTestItem *test)
{
  GtkBox *lines =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, NULL);
  GtkWidget *card = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", lines, NULL);
  g_autofree char *place = us_format_place (&test->reply);
  g_autofree char *details = g_strchomp (g_strdup (test->details));
  g_autofree char *label = g_strdup_printf (_ ("Go to the failure of %s"), test->name);

  add_line (lines, test->name, "heading");
  add_line (lines, place, "dim-label");
  add_line (lines, test->reason, "error");
  add_line (lines, details, "monospace");
  add_line (lines, test->why, "body");
  add_line (lines, test->needs_text, "dim-label");
  gtk_widget_add_css_class (card, "failure");
  gtk_widget_set_tooltip_text (card, label);
  us_widget_set_label (card, label);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (card), "tests.debug");
  gtk_actionable_set_action_target (GTK_ACTIONABLE (card), "s", test->name);
  return card;
}

static void
show_failures (UsTestsPage *self)
{
  g_autoptr (GPtrArray) failures = us_test_table_list_failures (self->table);

  for (GtkListBoxRow *old; (old = gtk_list_box_get_row_at_index (self->cards, 0)) != NULL;)
    gtk_list_box_remove (self->cards, GTK_WIDGET (old));
  for (guint i = 0; i < MIN (failures->len, MAX_CARDS); i++)
    gtk_list_box_append (self->cards, new_card (failures->pdata[i]));
  gtk_widget_set_visible (GTK_WIDGET (self->cards), failures->len > 0);
  gtk_widget_set_visible (GTK_WIDGET (self->hint), failures->len == 0);
}

static void
update (gpointer page)
{
  UsTestsPage *self = page;

  self->update_source = 0;
  show_rows (self);
  show_failures (self);
}

static void
set_running (UsTestsPage *self, gboolean is_running, const char *summary)
{
  static const char *const actions[] = { "tests.run", "tests.explore", "tests.debug",
                                         "tests.call" };

  self->is_running = is_running;
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_action_set_enabled (GTK_WIDGET (self), actions[i], !is_running);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "tests.export",
                                 !is_running && self->has_results);
  gtk_label_set_text (self->summary, summary);
  gtk_progress_bar_set_fraction (self->progress, 0);
  gtk_widget_set_opacity (GTK_WIDGET (self->progress), is_running);
  g_clear_handle_id (&self->update_source, g_source_remove);
  update (self);
}

static void
debugger_changed (UsTestsPage *self, UsChange changes)
{
  UsProgressReply *progress = us_debugger_get_progress (self->debugger);

  if (!self->is_running || progress == NULL || progress->test == NULL)
    return;
  us_test_table_add (self->table, progress->test);
  gtk_progress_bar_set_fraction (self->progress, (double)progress->done / MAX (progress->total, 1));
  if (self->update_source == 0)
    self->update_source = g_timeout_add_once (UPDATE_INTERVAL_MS, update, self);
}

static void
tests_ran (gpointer page, UsReply *reply)
{
  UsTestsPage *self = page;

  self->has_results |= reply->ok;
  set_running (self, FALSE, reply->text);
  if (!reply->ok)
    g_signal_emit_by_name (self->debugger, "refused", reply);
}

/* An empty name stands for all tests. */
static void
run_action (GtkWidget *page, const char *action, GVariant *target)
{
  UsTestsPage *self = US_TESTS_PAGE (page);
  const char *name = g_variant_get_string (target, NULL);
  const char *chosen = *name != '\0' ? name : NULL;
  gboolean explores = g_str_equal (action, "tests.explore");
  gint64 seconds = explores ? gtk_spin_button_get_value_as_int (self->seconds) : US_ABSENT;
  UsCommandLine command = us_command_test_run (explores, seconds);

  if (explores)
    command = us_search_limits_add_options (self->limits, command);
  command = us_command_add_word_option (command, "test", chosen);
  us_test_table_forget (self->table, chosen);
  set_running (self, TRUE, explores ? _ ("Exploring the tests…") : _ ("Running the tests…"));

  /* The results come one by one, as progress. Reading them all again would hold up the window. */
  us_debugger_ask (self->debugger, self, tests_ran, us_command_add_page (command, 0, 0));
}

static void
export_action (GtkWidget *page, const char *action, GVariant *unused)
{
  us_ask_export_path (page, _ ("Export the Results as JUnit XML"), "junit.xml", "tests.export-to");
}

static void
exported (gpointer page, UsReply *reply)
{
  if (reply->ok)
    gtk_widget_activate_action (page, "win.notify", "s", reply->text);
  else
    g_signal_emit_by_name (US_TESTS_PAGE (page)->debugger, "refused", reply);
}

static void
export_to_action (GtkWidget *page, const char *action, GVariant *path)
{
  us_debugger_ask (US_TESTS_PAGE (page)->debugger, page, exported,
                   us_command_test_export (g_variant_get_bytestring (path)));
}

static void
debug_action (GtkWidget *page, const char *action, GVariant *name)
{
  gtk_widget_activate_action_variant (
      page, "open.command",
      us_command_to_variant (us_command_test_open (g_variant_get_string (name, NULL))));
}

static void
ask_for_call (UsTestsPage *self, const char *command)
{
  us_call_dialog_present (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))), self->debugger,
                          command, "");
}

static void
call_action (GtkWidget *page, const char *action, GVariant *unused)
{
  ask_for_call (US_TESTS_PAGE (page), US_TESTS_PAGE (page)->command);
}

static void
tests_listed (gpointer page, UsTestsReply *reply)
{
  UsTestsPage *self = page;

  if (reply->tests.length == 0)
    {
      if (self->needs_call)
        ask_for_call (self, self->asked);
      if (!self->needs_call || *reply->file != '\0')
        g_signal_emit_by_name (self->debugger, "refused", reply);
      return;
    }
  g_clear_pointer (&self->table, us_test_table_free);
  self->table = us_test_table_new (reply);
  self->has_results = FALSE;
  g_free (self->command);
  g_free (self->path);
  self->command = g_strdup (self->asked);
  self->path = us_open_command_get_path (self->command);
  if (self->needs_call)
    us_open_command_remember (self->command);
  set_running (self, FALSE, reply->text);
  g_signal_emit_by_name (self, "listed");
}

void
us_tests_page_list (UsTestsPage *self, const char *command, gboolean needs_call)
{
  g_autofree char *list = NULL;

  g_free (self->asked);
  self->asked = us_open_command_with_entry (command, NULL, NULL);
  list = g_strconcat ("test list", self->asked + strlen ("open"), NULL);
  self->needs_call = needs_call;
  us_debugger_ask (self->debugger, self, tests_listed, us_command_as_given (list));
}

const char *
us_tests_page_get_path (UsTestsPage *self)
{
  return self->path;
}

void
us_tests_page_attach (UsTestsPage *self, UsDebugger *debugger)
{
  self->debugger = g_object_ref (debugger);
  g_object_set (self->list, "debugger", debugger, NULL);
  us_connect (debugger, "changed", debugger_changed, self);
}

static void
us_tests_page_dispose (GObject *object)
{
  UsTestsPage *self = US_TESTS_PAGE (object);

  g_clear_handle_id (&self->update_source, g_source_remove);
  G_OBJECT_CLASS (us_tests_page_parent_class)->dispose (object);
  g_clear_object (&self->debugger);
  g_clear_pointer (&self->table, us_test_table_free);
  g_clear_pointer (&self->command, g_free);
  g_clear_pointer (&self->path, g_free);
  g_clear_pointer (&self->asked, g_free);
}

static void
us_tests_page_class_init (UsTestsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = us_tests_page_dispose;
  US_ADD_SIGNAL (klass, "listed", 0);
  g_type_ensure (US_TYPE_TEST_LIST);
  gtk_widget_class_set_css_name (widget_class, "tests");
  gtk_widget_class_set_template_from_resource (widget_class, US_RESOURCES "us-tests-page.ui");
  gtk_widget_class_bind_template_child (widget_class, UsTestsPage, list);
  gtk_widget_class_bind_template_child (widget_class, UsTestsPage, filter);
  gtk_widget_class_bind_template_child (widget_class, UsTestsPage, only_failed);
  gtk_widget_class_bind_template_child (widget_class, UsTestsPage, seconds);
  gtk_widget_class_bind_template_child (widget_class, UsTestsPage, limits);
  gtk_widget_class_bind_template_child (widget_class, UsTestsPage, summary);
  gtk_widget_class_bind_template_child (widget_class, UsTestsPage, progress);
  gtk_widget_class_bind_template_child (widget_class, UsTestsPage, cards);
  gtk_widget_class_bind_template_child (widget_class, UsTestsPage, hint);
  gtk_widget_class_bind_template_callback (widget_class, show_rows);
  gtk_widget_class_install_action (widget_class, "tests.run", "s", run_action);
  gtk_widget_class_install_action (widget_class, "tests.explore", "s", run_action);
  gtk_widget_class_install_action (widget_class, "tests.debug", "s", debug_action);
  gtk_widget_class_install_action (widget_class, "tests.export", NULL, export_action);
  gtk_widget_class_install_action (widget_class, "tests.export-to", "ay", export_to_action);
  gtk_widget_class_install_action (widget_class, "tests.call", NULL, call_action);
}

static void
us_tests_page_init (UsTestsPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
