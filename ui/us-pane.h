#pragma once

#include "us-debugger.h"

#include <gtk/gtk.h>

/* The base of every pane: a vertical box that is told when to refresh. Place one in a
 * UsPaneGroup of us-workspace.ui, with its "name" and "title", and its "language" if it suits only
 * "erlang", which stands for Elixir too, or "while". */
#define US_TYPE_PANE (us_pane_get_type ())
G_DECLARE_DERIVABLE_TYPE (UsPane, us_pane, US, PANE, GtkBox)

struct _UsPaneClass
{
  GtkBoxClass parent_class;

  /* Called only while the pane is in view and a program is open, with all that has changed since
   * the last call. */
  void (*refresh) (UsPane *self, UsChange changes);

  /* Optional: whether the pane has a tab at all, judging by the reply to "show status". */
  gboolean (*is_relevant) (UsPane *self, UsStatusReply *status);
};

/* All of these: (transfer none). */
UsDebugger *us_pane_get_debugger (gpointer pane);
const char *us_pane_get_title (UsPane *self);

/* The "tools" property: a widget shown beside the tabs while this pane is in front, or NULL. */
GtkWidget *us_pane_get_tools (UsPane *self);

/* Brings the pane's tab to the front. */
void us_pane_present (UsPane *self);

/* The same at the user's wish, so that it takes its space even if it is empty. */
void us_pane_open (UsPane *self);

/* An empty pane shrinks to its title. The signal "shrunk-changed" tells when. */
void us_pane_set_empty (UsPane *self, gboolean is_empty);
gboolean us_pane_is_shrunk (UsPane *self);

/* It is visible if it has a tab in this program, and the user has not hidden it. */
gboolean us_pane_has_tab (UsPane *self);
gboolean us_pane_is_hidden (UsPane *self);
void us_pane_set_hidden (UsPane *self, gboolean is_hidden);
