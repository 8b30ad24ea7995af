#include "us-run-banner.h"

#include "us-describe.h"

#include <glib/gi18n-lib.h>

static void
offer_waits (UsBanner *banner)
{
  us_banner_set_button (banner, _ ("Who Waits?"), "win.show-pane", "waits");
}

static void
show_crash (UsBanner *banner, UsBannerKind kind, UsCrashItem *crash, const char *process)
{
  const char *reason = crash->reason;
  g_autofree char *place = us_format_place (&crash->reply);
  g_autofree char *question = us_command_to_string (us_command_why (crash->event));

  if (*place != '\0')
    us_banner_show (banner, kind, _ ("%s crashed at %s: %s"), process, place, reason);
  else
    us_banner_show (banner, kind, _ ("%s crashed: %s"), process, reason);
  if (g_str_has_prefix (reason, "{timeout,{gen"))
    offer_waits (banner);
  else
    us_banner_set_button (banner, _ ("Go to Just Before"), "run.move", crash->command);
  us_banner_set_question (banner, question);
}

void
us_run_banner_show (UsBanner *banner, UsStatusReply *status, UsLabelTable *labels)
{
  guint n_blocked = status->blocked;
  gboolean is_stuck = status->stuck && status->input == NULL;
  UsBannerKind kind = g_str_equal (status->verdict, "ok") ? US_BANNER_INFO : US_BANNER_ERROR;

  if (status->crash != NULL)
    show_crash (banner, kind, status->crash, us_label_table_get (labels, status->crash->process));
  else if (is_stuck && g_str_equal (status->status, "returned"))
    us_banner_show (banner, US_BANNER_INFO, _ ("The call returned %s"), status->returned);
  else if (g_str_equal (status->status, "halted"))
    us_banner_show (banner, kind, "%s", _ ("The program halted"));
  else if (is_stuck && n_blocked > 0)
    us_banner_show (banner, kind,
                    ngettext ("Nothing can move: %u process waits for a message",
                              "Nothing can move: %u processes wait for a message", n_blocked),
                    n_blocked);
  else
    gtk_widget_set_visible (GTK_WIDGET (banner), FALSE);
  if (is_stuck && status->crash == NULL && g_str_equal (status->status, "blocked")
      && !g_str_equal (status->language, "while"))
    offer_waits (banner);
  if (is_stuck && status->crash == NULL && !g_str_equal (status->status, "halted"))
    us_banner_set_question (banner, "why");
}
