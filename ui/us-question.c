#include "us-question.h"

#include <glib/gi18n-lib.h>

static void
add_response (AdwMessageDialog *dialog, const char *id, const char *label,
              AdwResponseAppearance appearance)
{
  if (label == NULL)
    return;
  adw_message_dialog_add_response (dialog, id, label);
  adw_message_dialog_set_response_appearance (dialog, id, appearance);
}

AdwMessageDialog *
us_question_ask (GtkWidget *widget, const char *heading, const char *body, const char *discard,
                 const char *accept)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (
      adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (widget)), heading, body));

  add_response (dialog, "cancel", _ ("_Cancel"), ADW_RESPONSE_DEFAULT);
  add_response (dialog, "discard", discard, ADW_RESPONSE_DESTRUCTIVE);
  add_response (dialog, "accept", accept, ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, accept != NULL ? "accept" : "cancel");
  adw_message_dialog_set_close_response (dialog, "cancel");
  gtk_window_present (GTK_WINDOW (dialog));
  return dialog;
}
