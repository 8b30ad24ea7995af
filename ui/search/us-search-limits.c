#include "us-search-limits.h"

#include "us-widgets.h"

struct _UsSearchLimits
{
  AdwBin parent_instance;
  GtkSpinButton *race_timeouts, *stalls, *max_faults;
  GtkWidget *fault_kinds; /* its buttons are named after them */
};

G_DEFINE_FINAL_TYPE (UsSearchLimits, us_search_limits, ADW_TYPE_BIN)

void
us_search_limits_set_stalls (UsSearchLimits *self, int n_stalls)
{
  gtk_spin_button_set_value (self->stalls, n_stalls);
}

static UsCommandLine
add_number (UsCommandLine command, const char *name, GtkSpinButton *button)
{
  gtk_spin_button_update (button);
  return us_command_add_number_option (command, name, gtk_spin_button_get_value_as_int (button));
}

UsCommandLine
us_search_limits_add_options (UsSearchLimits *self, UsCommandLine command)
{
  g_autoptr (GString) kinds = g_string_new (NULL);

  command = add_number (command, "race-timeouts", self->race_timeouts);
  command = add_number (command, "stalls", self->stalls);
  for (GtkWidget *kind = gtk_widget_get_first_child (self->fault_kinds); kind != NULL;
       kind = gtk_widget_get_next_sibling (kind))
    if (gtk_check_button_get_active (GTK_CHECK_BUTTON (kind)))
      g_string_append_printf (kinds, "%s%s", kinds->len > 0 ? "," : "", gtk_widget_get_name (kind));
  if (kinds->len == 0)
    return command;
  return add_number (us_command_add_word_option (command, "faults", kinds->str), "max-faults",
                     self->max_faults);
}

static void
us_search_limits_class_init (UsSearchLimitsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, US_RESOURCES "us-search-limits.ui");
  gtk_widget_class_bind_template_child (widget_class, UsSearchLimits, race_timeouts);
  gtk_widget_class_bind_template_child (widget_class, UsSearchLimits, stalls);
  gtk_widget_class_bind_template_child (widget_class, UsSearchLimits, max_faults);
  gtk_widget_class_bind_template_child (widget_class, UsSearchLimits, fault_kinds);
}

static void
us_search_limits_init (UsSearchLimits *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
