#include "us-answer-pane.h"
#include "us-describe.h"
#include "us-process-chip.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

struct _UsOriginPane
{
  UsAnswerPane parent_instance;
};

G_DEFINE_FINAL_TYPE (UsOriginPane, us_origin_pane, US_TYPE_ANSWER_PANE)

static char *
format_hop (UsAnswerItem *hop)
{
  guint n_times = hop->times;
  g_autofree char *times =
      n_times > 1 ? g_strdup_printf (ngettext (", %u time", ", %u times", n_times), n_times)
                  : g_strdup ("");

  if (*hop->values != '\0')
    return g_markup_printf_escaped ("<b>%s</b>%s\n<tt>%s</tt>", hop->values, times, hop->code);
  return g_markup_printf_escaped ("<i>%s</i>%s <tt>%s</tt>%s",
                                  /* Translators: before a phrase such as "computed by". */
                                  hop->certain ? "" : _ ("probably "), hop->how, hop->code, times);
}

/* The chain goes on with one operand, and this asks about the other. */
static GtkWidget *
create_other_button (UsAnswerItem *hop)
{
  g_autofree char *label = g_strdup_printf (_ ("Where Did %s Come From?"), hop->other);
  GtkWidget *button = us_tool_new (GTK_TYPE_BUTTON, "edit-find-symbolic", label, NULL);

  us_actionable_set (button, "win.ask", g_variant_new_string (hop->origin));
  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  return button;
}

static GtkWidget *
create_row (UsAnswerItem *hop)
{
  g_autofree char *markup = format_hop (hop);
  g_autofree char *place = us_format_place (&hop->reply);
  GtkBox *row = g_object_new (GTK_TYPE_BOX, NULL);
  GtkWidget *chip = g_object_new (GTK_TYPE_LABEL, "valign", GTK_ALIGN_CENTER, NULL);
  GtkWidget *text = us_paragraph_new ("", NULL);
  GtkWidget *note = gtk_label_new (hop->library ? "" : place);

  us_process_chip_set_named (GTK_LABEL (chip), hop->process, hop->label);
  gtk_label_set_markup (GTK_LABEL (text), markup);
  g_object_set (text, "lines", 2, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  gtk_widget_add_css_class (note, "dim-label");
  gtk_box_append (row, chip);
  gtk_box_append (row, text);
  gtk_box_append (row, note);
  if (*hop->origin != '\0')
    gtk_box_append (row, create_other_button (hop));
  return GTK_WIDGET (row);
}

static void
activate (UsDebugger *debugger, UsAnswerItem *hop)
{
  if (*hop->command != '\0')
    us_debugger_move (debugger, us_command_as_given (hop->command));
  else
    us_debugger_select_event (debugger, hop->event);
}

static void
us_origin_pane_class_init (UsOriginPaneClass *klass)
{
  UsAnswerPaneClass *answer_class = US_ANSWER_PANE_CLASS (klass);

  answer_class->working_text = N_ ("Following the value back…");
  answer_class->create_row = create_row;
  answer_class->activate = activate;
}

static void
us_origin_pane_init (UsOriginPane *self)
{
}
