#include "us-process-chip.h"

#include "us-describe.h"
#include "us-palette.h"

void
us_process_chip_set (GtkLabel *label, gint64 process)
{
  g_autofree char *text = us_format_number (process);
  g_autofree char *colour = g_strdup_printf ("colour" US_ID, process % US_N_PROCESS_COLOURS);

  gtk_widget_set_visible (GTK_WIDGET (label), process != US_ABSENT);
  if (process == US_ABSENT || g_str_equal (text, gtk_label_get_text (label)))
    return;
  gtk_label_set_text (label, text);
  gtk_widget_set_css_classes (GTK_WIDGET (label), (const char *[]){ "chip", colour, NULL });
}

void
us_process_chip_append_css (GString *css, gboolean dark, gboolean high_contrast)
{
  UsPalette palette = us_palette_get (dark, high_contrast);

  for (guint i = 0; i < US_N_PROCESS_COLOURS; i++)
    g_string_append_printf (css, ".chip.colour%u { background: #%06x; color: #%06x; }\n", i,
                            palette.processes[i], palette.paper);
}
