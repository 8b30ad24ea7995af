#pragma once

#include "us-row.h"

/* A scrolling list of UsRows of one height, with widgets for just those in view. (GtkListView keeps
 * two hundred, and takes 100 ms to be told that a million rows have changed, as every move does.)
 *
 * Signals: "describe" (UsRow *, guint position); "select" (guint position);
 * "unfold" (guint position, gboolean unfolded); "point" (const char *move, or NULL). */
#define US_TYPE_ROW_VIEW (us_row_view_get_type ())
G_DECLARE_FINAL_TYPE (UsRowView, us_row_view, US, ROW_VIEW, GtkWidget)

/* Sets the number of rows, and has those in view described again. */
void us_row_view_update (UsRowView *self, guint size);

/* Scrolls to the row, unless it is in view with its neighbours. */
void us_row_view_reveal (UsRowView *self, guint position);

/* Lets long rows be scrolled to their ends. */
void us_row_view_scroll_sideways (UsRowView *self);
