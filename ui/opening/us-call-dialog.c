#include "us-call-dialog.h"

#include "us-open-command.h"
#include "us-widgets.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

/* More would hold up the window, and nobody scrolls through them. */
#define MAX_FUNCTIONS 3000

G_DECLARE_FINAL_TYPE (UsCallDialog, us_call_dialog, US, CALL_DIALOG, AdwWindow)

struct _UsCallDialog
{
  AdwWindow parent_instance;
  GtkDropDown *function;
  GtkEditable *call, *variables, *macros, *includes, *configs;
  GtkMenuButton *recent;
  GtkLabel *verdict;
  GtkWidget *accept, *log_section, *more_functions;
  GtkListBox *logs;
  UsDebugger *debugger; /* owned */
  char *command;
  UsInspectReply *program; /* the reply to "inspect" */
  char *checked;           /* the command that the engine is looking at */
  gboolean is_accepted;
  guint bad_lists; /* a bit for each UsOpenList in which a quote is left open */
};

G_DEFINE_FINAL_TYPE (UsCallDialog, us_call_dialog, ADW_TYPE_WINDOW)

static void
open_with (UsCallDialog *self, const char *call, const char *log)
{
  g_autofree char *command = us_open_command_with_entry (self->command, call, log);

  gtk_widget_activate_action (GTK_WIDGET (gtk_window_get_transient_for (GTK_WINDOW (self))),
                              "open.command", "s", command);
  gtk_window_destroy (GTK_WINDOW (self));
}

/* The selected function's call, with names in place of its arguments. */
static const char *
get_outline (UsCallDialog *self)
{
  guint index = gtk_drop_down_get_selected (self->function);

  if (self->program == NULL || index == GTK_INVALID_LIST_POSITION)
    return "";
  return self->program->functions.items[index]->call;
}

/* Returns: (transfer full): the command for what is typed now. */
static char *
get_command (UsCallDialog *self)
{
  return us_open_command_with_entry (self->command, gtk_editable_get_text (self->call), NULL);
}

static void check_call (UsCallDialog *self);

static void
call_checked (gpointer dialog, UsReply *reply)
{
  UsCallDialog *self = dialog;
  g_autofree char *checked = g_steal_pointer (&self->checked);
  g_autofree char *command = get_command (self);
  const char *call = gtk_editable_get_text (self->call);
  gboolean is_valid = reply->ok && *call != '\0' && self->bad_lists == 0;
  const char *error = *reply->cause != '\0' ? reply->cause : reply->error;
  gboolean is_wrong;

  if (!g_str_equal (checked, command))
    {
      check_call (self);
      return;
    }
  is_wrong = !reply->ok && *call != '\0' && !g_str_equal (call, get_outline (self));
  gtk_label_set_text (self->verdict, (reply->ok && *call != '\0') || is_wrong
                                         ? error
                                         : _ ("Type the arguments, as Erlang expressions."));
  us_widget_set_css_class (GTK_WIDGET (self->verdict), "error", is_wrong);
  us_widget_set_css_class (GTK_WIDGET (self->call), "error", is_wrong);
  gtk_widget_set_sensitive (self->accept, is_valid);
  if (is_valid && self->is_accepted)
    open_with (self, call, NULL);
  else
    self->is_accepted = FALSE;
}

/* One check at a time: the text may have changed again by the reply. */
static void
check_call (UsCallDialog *self)
{
  if (self->checked != NULL)
    return;
  self->checked = get_command (self);
  us_debugger_ask (self->debugger, self, call_checked,
                   us_open_command_to_inspect (self->checked, 0));
}

static GtkEditable *
get_list_entry (UsCallDialog *self, UsOpenList list)
{
  GtkEditable *entries[US_N_OPEN_LISTS] = { self->variables, self->macros, self->includes,
                                            self->configs };

  return entries[list];
}

static void
list_changed (UsCallDialog *self, GtkEditable *entry)
{
  UsOpenList list = 0;
  char *command;

  while (get_list_entry (self, list) != entry)
    list++;
  command = us_open_command_with_list (self->command, list, gtk_editable_get_text (entry));
  us_widget_set_css_class (GTK_WIDGET (entry), "error", command == NULL);
  self->bad_lists = (self->bad_lists & ~(1U << list)) | (guint)(command == NULL) << list;
  if (command != NULL)
    {
      g_free (self->command);
      self->command = command;
    }
  check_call (self);
}

static void
accept_call (UsCallDialog *self)
{
  self->is_accepted = TRUE;
  check_call (self);
}

static void
function_selected (UsCallDialog *self)
{
  const char *call = get_outline (self);

  if (*call == '\0')
    return;
  gtk_editable_set_text (self->call, call);
  gtk_widget_grab_focus (GTK_WIDGET (self->call));
  /* The arguments, ready to be typed over. */
  gtk_editable_select_region (self->call,
                              (int)g_utf8_strlen (call, (gssize)strcspn (call, "(")) + 1,
                              (int)g_utf8_strlen (call, -1) - 1);
}

static void
log_activated (UsCallDialog *self, GtkListBoxRow *row)
{
  UsLogItem *log = self->program->logs.items[gtk_list_box_row_get_index (row)];

  open_with (self, NULL, log->path);
}

static void
inspected (gpointer dialog, UsInspectReply *program)
{
  UsCallDialog *self = dialog;
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);
  const char *call = gtk_editable_get_text (self->call);
  guint current = 0;

  for (guint i = 0; i < program->functions.length; i++)
    {
      UsFunctionItem *function = program->functions.items[i];
      g_autofree char *start = g_strndup (function->call, strcspn (function->call, "(") + 1);

      /* A script is called by its name alone. */
      gtk_string_list_take (names, g_str_has_suffix (start, "(") ? g_strdup_printf (
                                       "%.*s/%u", (int)strlen (start) - 1, start, function->arity)
                                                                 : g_strdup (start));
      if (g_str_has_prefix (call, start))
        current = i;
    }
  for (guint i = 0; i < program->logs.length; i++)
    gtk_list_box_append (self->logs, us_choice_row_new (program->logs.items[i]->name, ""));
  gtk_widget_set_visible (self->log_section, program->logs.length > 0);
  gtk_widget_set_visible (self->more_functions, program->more_functions);
  gtk_drop_down_set_model (self->function, G_LIST_MODEL (names));
  gtk_drop_down_set_selected (self->function, current);
  g_set_object (&self->program, program);
  if (*call == '\0')
    function_selected (self);
}

static void
recall_action (GtkWidget *dialog, const char *name, GVariant *call)
{
  gtk_editable_set_text (US_CALL_DIALOG (dialog)->call, g_variant_get_string (call, NULL));
}

static void
offer_recent_calls (UsCallDialog *self)
{
  g_auto (GStrv) calls = us_open_command_list_calls (self->command);
  g_autoptr (GMenu) menu = g_menu_new ();

  for (guint i = 0; calls[i] != NULL; i++)
    us_menu_append (menu, calls[i], "dialog.recall", calls[i]);
  gtk_menu_button_set_menu_model (self->recent, G_MENU_MODEL (menu));
  gtk_widget_set_visible (GTK_WIDGET (self->recent), calls[0] != NULL);
}

void
us_call_dialog_present (GtkWindow *parent, UsDebugger *debugger, const char *command,
                        const char *call)
{
  UsCallDialog *self = g_object_new (us_call_dialog_get_type (), "transient-for", parent, NULL);

  self->debugger = g_object_ref (debugger);
  self->command = us_open_command_with_entry (command, NULL, NULL);
  us_debugger_ask (debugger, self, inspected,
                   us_open_command_to_inspect (self->command, MAX_FUNCTIONS));
  for (UsOpenList list = 0; list < US_N_OPEN_LISTS; list++)
    {
      g_autofree char *words = us_open_command_get_list (command, list);

      gtk_editable_set_text (get_list_entry (self, list), words);
    }
  offer_recent_calls (self);
  gtk_editable_set_text (self->call, call);
  gtk_widget_grab_focus (GTK_WIDGET (self->call));
  gtk_window_present (GTK_WINDOW (self));
}

static void
us_call_dialog_finalize (GObject *object)
{
  UsCallDialog *self = US_CALL_DIALOG (object);

  g_object_unref (self->debugger);
  g_clear_object (&self->program);
  g_free (self->command);
  g_free (self->checked);
  G_OBJECT_CLASS (us_call_dialog_parent_class)->finalize (object);
}

static void
us_call_dialog_class_init (UsCallDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = us_call_dialog_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, US_RESOURCES "us-call-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, UsCallDialog, function);
  gtk_widget_class_bind_template_child (widget_class, UsCallDialog, call);
  gtk_widget_class_bind_template_child (widget_class, UsCallDialog, variables);
  gtk_widget_class_bind_template_child (widget_class, UsCallDialog, macros);
  gtk_widget_class_bind_template_child (widget_class, UsCallDialog, includes);
  gtk_widget_class_bind_template_child (widget_class, UsCallDialog, configs);
  gtk_widget_class_bind_template_child (widget_class, UsCallDialog, recent);
  gtk_widget_class_install_action (widget_class, "dialog.recall", "s", recall_action);
  gtk_widget_class_bind_template_child (widget_class, UsCallDialog, verdict);
  gtk_widget_class_bind_template_child (widget_class, UsCallDialog, accept);
  gtk_widget_class_bind_template_child (widget_class, UsCallDialog, log_section);
  gtk_widget_class_bind_template_child (widget_class, UsCallDialog, more_functions);
  gtk_widget_class_bind_template_child (widget_class, UsCallDialog, logs);
  gtk_widget_class_bind_template_callback (widget_class, check_call);
  gtk_widget_class_bind_template_callback (widget_class, accept_call);
  gtk_widget_class_bind_template_callback (widget_class, list_changed);
  gtk_widget_class_bind_template_callback (widget_class, function_selected);
  gtk_widget_class_bind_template_callback (widget_class, log_activated);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
us_call_dialog_init (UsCallDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  us_drop_down_set_label (self->function, _ ("Function"));
}
