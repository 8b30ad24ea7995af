#include "us-process-chip.h"

#include "us-describe.h"
#include "us-palette.h"

/* A long label is cut to the first where room is short, and to the second in any case. */
#define LEAST_CHARS 12
#define MOST_CHARS 22

void
us_process_chip_set_named (GtkLabel *label, gint64 process, const char *name)
{
  g_autofree char *text = *name != '\0' ? g_strdup (name) : us_format_number (process);
  g_autofree char *colour = g_strdup_printf ("colour" US_ID, process % US_N_PROCESS_COLOURS);
  gboolean is_long = g_utf8_strlen (text, -1) > LEAST_CHARS + 2;

  gtk_widget_set_visible (GTK_WIDGET (label), process != US_ABSENT);
  if (process == US_ABSENT
      || (g_str_equal (text, gtk_label_get_text (label))
          && gtk_widget_has_css_class (GTK_WIDGET (label), colour)))
    return;
  gtk_label_set_text (label, text);

  /* A long label keeps both its ends, for the ordinal. */
  g_object_set (label, "ellipsize", is_long ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_NONE,
                "width-chars", is_long ? LEAST_CHARS : -1, "max-width-chars",
                is_long ? MOST_CHARS : -1, "tooltip-text", is_long ? text : NULL, NULL);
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

void
us_process_chip_set (GtkLabel *label, gint64 process)
{
  us_process_chip_set_named (label, process, "");
}
