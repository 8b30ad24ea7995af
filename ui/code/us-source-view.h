#pragma once

#include "us-replies.h"

#include <gtksourceview/gtksource.h>

/* Source code to read, with marks. Lines count from 1. The signals "gutter-clicked" and
 * "count-clicked" have a line; "name-clicked", for a click with Ctrl, has put the cursor there. */
#define US_TYPE_SOURCE_VIEW (us_source_view_get_type ())
G_DECLARE_FINAL_TYPE (UsSourceView, us_source_view, US, SOURCE_VIEW, GtkSourceView)

typedef enum
{
  US_MARK_NEXT,  /* the expression that the process is about to evaluate */
  US_MARK_EVENT, /* where the selected event happened */
  US_MARK_ERROR,
  US_N_MARKS
} UsMark;

/* Marks the "line" of @place, and the span up to its "end_line" and "end_column" if it has one.
 * @place: (nullable): NULL takes the mark away */
void us_source_view_set_mark (UsSourceView *self, UsMark mark, UsReply *place);

/* Highlights it as the file at @path. One program may have files in several languages. */
void us_source_view_set_language (UsSourceView *self, const char *path);

void us_source_view_clear_breakpoints (UsSourceView *self);
void us_source_view_add_breakpoint (UsSourceView *self, UsBreakpointItem *breakpoint);

/* How often each line ran, for the margin. @counts: (nullable) */
void us_source_view_set_counts (UsSourceView *self, UsCountsReply *counts);

/* Puts the cursor on the line, and brings it into view. */
void us_source_view_go_to (UsSourceView *self, int line);
void us_source_view_select_line (UsSourceView *self, int line);
int us_source_view_get_cursor_line (UsSourceView *self);
int us_source_view_get_cursor_column (UsSourceView *self);

/* Returns: (transfer full) (nullable): the name under a point of the widget. */
char *us_source_view_get_word_at (UsSourceView *self, int x, int y);
