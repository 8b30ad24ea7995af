#include "us-source-view.h"

#include "us-callbacks.h"
#include "us-file-name.h"
#include "us-install.h"

#include <adwaita.h>

#define SPAN_MARGIN 30
#define LONG_FILE 200 /* lines */
#define RED "#e62d42"

/* The colours are translucent, to suit both light and dark. */
static const struct
{
  const char *sign; /* markup */
  const char *line_colour;
  const char *span_colour;
} mark_styles[] = {
  [US_MARK_NEXT] = { "<span color='#c88800'>▶</span>", "rgba(245,194,17,0.11)",
                     "rgba(229,165,10,0.27)" },
  [US_MARK_EVENT] = { "<span color='#3584e4'>▷</span>", "rgba(53,132,228,0.20)",
                      "rgba(53,132,228,0.3)" },
  [US_MARK_ERROR] = { "<span color='" RED "'>✖</span>", "rgba(230,45,66,0.14)",
                      "rgba(230,45,66,0.24)" },
};

struct _UsSourceView
{
  GtkSourceView parent_instance;
  GtkWidget *signs, *tallies;
  GHashTable *counts; /* by line */
  int height;
  guint scroll_source;
  gboolean is_scroll_due;
  gboolean has_new_text;   /* since the last layout */
  GHashTable *breakpoints; /* line to sign */
  struct
  {
    int line, last_line;
    GtkTextTag *span_tag;
  } marks[US_N_MARKS];
};

G_DEFINE_FINAL_TYPE (UsSourceView, us_source_view, GTK_SOURCE_TYPE_VIEW)

static GtkTextBuffer *
get_buffer (UsSourceView *self)
{
  return gtk_text_view_get_buffer (GTK_TEXT_VIEW (self));
}

static GtkTextIter
iter_at (UsSourceView *self, gint64 line, gint64 column)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line_offset (get_buffer (self), &iter, (int)MAX (line - 1, 0),
                                           (int)MAX (column - 1, 0));
  return iter;
}

static void
apply_tag (UsSourceView *self, GtkTextTag *tag, GtkTextIter start, GtkTextIter end)
{
  gtk_text_buffer_apply_tag (get_buffer (self), tag, &start, &end);
}

static gboolean
ends_name (gunichar character, gpointer unused)
{
  return !g_unichar_isalnum (character) && character != '_' && character != '@';
}

void
us_source_view_set_mark (UsSourceView *self, UsMark mark, UsReply *place)
{
  int line = place != NULL ? (int)us_count (place->line) : 0;
  int last_line = line != 0 ? (int)MAX (line, place->end_line) : 0;
  GtkTextIter start, end;

  gtk_text_buffer_get_bounds (get_buffer (self), &start, &end);
  gtk_text_buffer_remove_tag (get_buffer (self), self->marks[mark].span_tag, &start, &end);
  self->marks[mark].line = line;
  self->marks[mark].last_line = last_line;
  gtk_widget_queue_draw (self->signs);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (line == 0 || place->column == US_ABSENT)
    return;

  /* Of a whole receive or case, only the first line is bright. */
  start = end = iter_at (self, line, place->column);
  if (place->end_column != US_ABSENT)
    end = iter_at (self, line, last_line > line ? G_MAXINT : place->end_column);
  else
    gtk_text_iter_forward_find_char (&end, ends_name, NULL, NULL);
  apply_tag (self, self->marks[mark].span_tag, start, end);
}

static void
shade_lines (UsSourceView *self, UsMark mark, GtkSnapshot *snapshot)
{
  GtkTextView *view = GTK_TEXT_VIEW (self);
  GtkTextIter first = iter_at (self, self->marks[mark].line, 1);
  GtkTextIter last = iter_at (self, self->marks[mark].last_line, 1);
  GdkRectangle visible;
  GdkRGBA colour;
  int top, last_top, last_height;

  gdk_rgba_parse (&colour, mark_styles[mark].line_colour);
  gtk_text_view_get_visible_rect (view, &visible);
  gtk_text_view_get_line_yrange (view, &first, &top, NULL);
  gtk_text_view_get_line_yrange (view, &last, &last_top, &last_height);
  gtk_snapshot_append_color (
      snapshot, &colour,
      &GRAPHENE_RECT_INIT (visible.x, top, visible.width, last_top + last_height - top));
}

/* A tag's paragraph background would be simpler, but GTK 4.8 can leave a line of it out. */
static void
us_source_view_snapshot_layer (GtkTextView *view, GtkTextViewLayer layer, GtkSnapshot *snapshot)
{
  UsSourceView *self = US_SOURCE_VIEW (view);

  GTK_TEXT_VIEW_CLASS (us_source_view_parent_class)->snapshot_layer (view, layer, snapshot);
  for (UsMark mark = 0; mark < US_N_MARKS; mark++)
    if (layer == GTK_TEXT_VIEW_LAYER_BELOW_TEXT && self->marks[mark].line != 0)
      shade_lines (self, mark, snapshot);
}

void
us_source_view_set_language (UsSourceView *self, const char *path)
{
  const char *id = us_path_is_elixir (path)              ? "unsend-elixir"
                   : us_path_has_suffix (path, ".while") ? "unsend-while"
                                                         : "unsend-erlang";

  g_object_set (
      get_buffer (self), "language",
      gtk_source_language_manager_get_language (gtk_source_language_manager_get_default (), id),
      NULL);
}

void
us_source_view_clear_breakpoints (UsSourceView *self)
{
  g_hash_table_remove_all (self->breakpoints);
  gtk_widget_queue_draw (self->signs);
}

void
us_source_view_add_breakpoint (UsSourceView *self, UsBreakpointItem *breakpoint)
{
  char *signs[2][2] = { { "○", "◇" }, { "●", "◆" } };

  g_hash_table_insert (self->breakpoints, GINT_TO_POINTER (breakpoint->line),
                       signs[breakpoint->enabled][*breakpoint->condition != '\0']);
  gtk_widget_queue_draw (self->signs);
}

void
us_source_view_set_counts (UsSourceView *self, UsCountsReply *counts)
{
  g_hash_table_remove_all (self->counts);
  for (guint i = 0; counts != NULL && i < counts->counts.length; i++)
    g_hash_table_insert (self->counts, GINT_TO_POINTER (counts->counts.items[i]->line),
                         GUINT_TO_POINTER (counts->counts.items[i]->count));
  gtk_widget_queue_draw (self->tallies);
}

static void
choose_tally (UsSourceView *self, GtkSourceGutterLines *lines, guint index)
{
  guint count = GPOINTER_TO_UINT (g_hash_table_lookup (self->counts, GUINT_TO_POINTER (index + 1)));
  g_autofree char *number = count < 1000      ? g_strdup_printf ("%u", count)
                            : count < 1000000 ? g_strdup_printf ("%uk", count / 1000)
                                              : g_strdup_printf ("%uM", count / 1000000);
  g_autofree char *markup = g_strdup_printf ("<span size='x-small'>%s×</span>", number);

  gtk_source_gutter_renderer_text_set_markup (GTK_SOURCE_GUTTER_RENDERER_TEXT (self->tallies),
                                              count > 0 ? markup : "", -1);
}

int
us_source_view_get_cursor_column (UsSourceView *self)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_mark (get_buffer (self), &iter,
                                    gtk_text_buffer_get_insert (get_buffer (self)));
  return gtk_text_iter_get_line_offset (&iter) + 1;
}

/* Returns: whether the cursor's line and the next are in view. @top: where that line is */
static gboolean
is_cursor_in_view (UsSourceView *self, int *top)
{
  GtkTextIter iter = iter_at (self, us_source_view_get_cursor_line (self), 1);
  GdkRectangle visible;
  int height;

  gtk_text_view_get_visible_rect (GTK_TEXT_VIEW (self), &visible);
  gtk_text_view_get_line_yrange (GTK_TEXT_VIEW (self), &iter, top, &height);
  return *top >= visible.y && *top + 2 * height <= visible.y + self->height;
}

/* Returns: how far to scroll sideways to show the marked expression on the cursor's line, or at
 * least its start; 0 if there is none. */
static int
find_span_offset (UsSourceView *self)
{
  int line = us_source_view_get_cursor_line (self);
  GdkRectangle visible, first, last;

  gtk_text_view_get_visible_rect (GTK_TEXT_VIEW (self), &visible);
  for (UsMark mark = 0; mark < US_N_MARKS; mark++)
    {
      GtkTextIter iter = iter_at (self, line, 1);

      if (self->marks[mark].line != line
          || (!gtk_text_iter_has_tag (&iter, self->marks[mark].span_tag)
              && !gtk_text_iter_forward_to_tag_toggle (&iter, self->marks[mark].span_tag)))
        continue;
      gtk_text_view_get_iter_location (GTK_TEXT_VIEW (self), &iter, &first);
      gtk_text_iter_forward_to_tag_toggle (&iter, self->marks[mark].span_tag);
      gtk_text_view_get_iter_location (GTK_TEXT_VIEW (self), &iter, &last);
      if (last.x <= visible.width || first.x < visible.width / 2)
        return 0;
      return MIN (first.x - visible.width / 4, last.x + SPAN_MARGIN - visible.width);
    }
  return 0;
}

static void
scroll_to_cursor (UsSourceView *self)
{
  int top;

  if (!is_cursor_in_view (self, &top))
    gtk_adjustment_set_value (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self)),
                              top < 0.7 * self->height ? 0 : top - 0.4 * self->height);
}

static void
show_cursor (gpointer view)
{
  UsSourceView *self = view;

  self->scroll_source = 0;
  self->is_scroll_due = self->height == 0;
  scroll_to_cursor (self);
  if (!gtk_text_view_get_editable (view))
    gtk_adjustment_set_value (gtk_scrollable_get_hadjustment (view), find_span_offset (self));
}

static gboolean
is_cursor_measured (UsSourceView *self)
{
  GtkTextIter iter = iter_at (self, us_source_view_get_cursor_line (self), 1);
  int top, height;

  gtk_text_view_get_line_yrange (GTK_TEXT_VIEW (self), &iter, &top, &height);
  return height > 0;
}

/* Measuring a long file takes a second, in which the cursor's line keeps moving down. */
static gboolean
follow_cursor (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  UsSourceView *self = US_SOURCE_VIEW (widget);

  if (self->scroll_source != 0 && is_cursor_measured (self))
    scroll_to_cursor (self);
  return self->scroll_source != 0;
}

/* When idle, which is after the view has measured all its lines. */
static void
queue_scroll (UsSourceView *self)
{
  if (self->scroll_source != 0)
    return;
  self->scroll_source = g_idle_add_once (show_cursor, self);
  gtk_widget_add_tick_callback (GTK_WIDGET (self), follow_cursor, NULL, NULL);
}

void
us_source_view_go_to (UsSourceView *self, int line)
{
  GtkTextIter iter = iter_at (self, line, 1);

  gtk_text_buffer_place_cursor (get_buffer (self), &iter);

  /* GTK's own scrolling misses in new text, but it has the lines around the cursor measured first.
   */
  if (line > LONG_FILE && self->height > 0 && self->has_new_text)
    gtk_text_view_scroll_mark_onscreen (GTK_TEXT_VIEW (self),
                                        gtk_text_buffer_get_insert (get_buffer (self)));
  self->is_scroll_due = TRUE;
  queue_scroll (self);
}

void
us_source_view_select_line (UsSourceView *self, int line)
{
  GtkTextIter start = iter_at (self, line, 1);
  GtkTextIter end = iter_at (self, line, G_MAXINT);

  us_source_view_go_to (self, line);
  gtk_text_buffer_select_range (get_buffer (self), &start, &end);
}

static void
us_source_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  UsSourceView *self = US_SOURCE_VIEW (widget);
  int top;

  if (self->is_scroll_due || (height < self->height && is_cursor_in_view (self, &top)))
    queue_scroll (self);
  self->height = height;
  self->has_new_text = FALSE;
  GTK_WIDGET_CLASS (us_source_view_parent_class)->size_allocate (widget, width, height, baseline);
}

int
us_source_view_get_cursor_line (UsSourceView *self)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_mark (get_buffer (self), &iter,
                                    gtk_text_buffer_get_insert (get_buffer (self)));
  return gtk_text_iter_get_line (&iter) + 1;
}

/* Returns: whether there is text under the point; @iter is the nearest place in any case. */
static gboolean
iter_at_point (UsSourceView *self, int x, int y, GtkTextIter *iter)
{
  gtk_text_view_window_to_buffer_coords (GTK_TEXT_VIEW (self), GTK_TEXT_WINDOW_WIDGET, x, y, &x,
                                         &y);
  return gtk_text_view_get_iter_at_location (GTK_TEXT_VIEW (self), iter, x, y);
}

char *
us_source_view_get_word_at (UsSourceView *self, int x, int y)
{
  GtkTextIter start, end;

  if (!iter_at_point (self, x, y, &start) || ends_name (gtk_text_iter_get_char (&start), NULL))
    return NULL;
  end = start;
  if (gtk_text_iter_backward_find_char (&start, ends_name, NULL, NULL))
    gtk_text_iter_forward_char (&start);
  gtk_text_iter_forward_find_char (&end, ends_name, NULL, NULL);
  return gtk_text_iter_get_text (&start, &end);
}

static void
choose_signs (UsSourceView *self, GtkSourceGutterLines *lines, guint index)
{
  int line = (int)index + 1;
  const char *breakpoint = g_hash_table_lookup (self->breakpoints, GINT_TO_POINTER (line));
  const char *mark = " ";
  g_autofree char *markup = NULL;

  for (int i = US_N_MARKS - 1; i >= 0; i--)
    if (self->marks[i].line == line)
      mark = mark_styles[i].sign;
  markup = g_strdup_printf ("<span color='" RED "'>%s</span>%s",
                            breakpoint != NULL ? breakpoint : " ", mark);
  gtk_source_gutter_renderer_text_set_markup (GTK_SOURCE_GUTTER_RENDERER_TEXT (self->signs), markup,
                                              -1);
}

static void
pressed (UsSourceView *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  GtkWidget *gutter = gtk_text_view_get_gutter (GTK_TEXT_VIEW (self), GTK_TEXT_WINDOW_LEFT);
  GtkTextIter iter;

  iter_at_point (self, (int)x, (int)y, &iter);
  if (gtk_gesture_single_get_current_button (gesture) == GDK_BUTTON_SECONDARY)
    {
      /* The menu's "Run to Cursor" should mean the line that was clicked. */
      if (!gtk_text_buffer_get_has_selection (get_buffer (self)))
        gtk_text_buffer_place_cursor (get_buffer (self), &iter);
    }
  else if (x < gtk_widget_get_width (gutter))
    {
      int line = gtk_text_iter_get_line (&iter) + 1;
      gboolean is_on_count =
          x >= gtk_widget_get_width (gutter) - gtk_widget_get_width (self->tallies)
          && g_hash_table_contains (self->counts, GINT_TO_POINTER (line));

      gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
      g_signal_emit_by_name (self, is_on_count ? "count-clicked" : "gutter-clicked", line);
    }
  else if (gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture))
           & GDK_CONTROL_MASK)
    {
      gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
      gtk_text_buffer_place_cursor (get_buffer (self), &iter);
      g_signal_emit_by_name (self, "name-clicked");
    }
}

static void
follow_theme (UsSourceView *self)
{
  gboolean is_dark = adw_style_manager_get_dark (adw_style_manager_get_default ());

  gtk_source_buffer_set_style_scheme (
      GTK_SOURCE_BUFFER (get_buffer (self)),
      gtk_source_style_scheme_manager_get_scheme (gtk_source_style_scheme_manager_get_default (),
                                                  is_dark ? "unsend-dark" : "unsend"));
}

static void
add_signs (UsSourceView *self)
{
  GtkGesture *click = gtk_gesture_click_new ();

  self->signs =
      g_object_new (GTK_SOURCE_TYPE_GUTTER_RENDERER_TEXT, "yalign", 0.5, "css-name", "signs", NULL);
  us_connect (self->signs, "query-data", choose_signs, self);
  gtk_source_gutter_insert (
      gtk_source_view_get_gutter (GTK_SOURCE_VIEW (self), GTK_TEXT_WINDOW_LEFT),
      GTK_SOURCE_GUTTER_RENDERER (self->signs), 0);
  self->tallies = g_object_new (GTK_SOURCE_TYPE_GUTTER_RENDERER_TEXT, "xalign", 1.0, "yalign", 0.5,
                                "css-name", "tallies", NULL);
  us_connect (self->tallies, "query-data", choose_tally, self);
  gtk_source_gutter_insert (
      gtk_source_view_get_gutter (GTK_SOURCE_VIEW (self), GTK_TEXT_WINDOW_LEFT),
      GTK_SOURCE_GUTTER_RENDERER (self->tallies), 1);
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (click), GTK_PHASE_CAPTURE);
  us_connect (click, "pressed", pressed, self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
}

/* So that new text is measured, and the view scrolled, before it is drawn. */
static void
text_changed (UsSourceView *self)
{
  self->has_new_text = TRUE;
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

static void
us_source_view_constructed (GObject *object)
{
  UsSourceView *self = US_SOURCE_VIEW (object);

  G_OBJECT_CLASS (us_source_view_parent_class)->constructed (object);
  g_object_set (self, "editable", FALSE, "monospace", TRUE, "show-line-numbers", TRUE,
                "accepts-tab", FALSE, "top-margin", 4, "bottom-margin", 4, NULL);
  g_object_set (get_buffer (self), "enable-undo", FALSE, "highlight-matching-brackets", FALSE,
                NULL);
  for (int i = 0; i < US_N_MARKS; i++)
    {
      self->marks[i].span_tag = gtk_text_buffer_create_tag (get_buffer (self), NULL, "background",
                                                            mark_styles[i].span_colour, NULL);
    }
  us_connect (get_buffer (self), "changed", text_changed, self);
  add_signs (self);
  follow_theme (self);
  us_connect (adw_style_manager_get_default (), "notify::dark", follow_theme, self);
}

static gboolean
thaw (gpointer adjustment)
{
  g_object_thaw_notify (adjustment);
  return G_SOURCE_REMOVE;
}

static void
freeze_for_this_frame (GtkAdjustment *adjustment)
{
  g_object_freeze_notify (G_OBJECT (adjustment));
  g_idle_add_full (G_PRIORITY_HIGH, thaw, g_object_ref (adjustment), g_object_unref);
}

static gboolean
announce_value (gpointer adjustment)
{
  g_signal_emit_by_name (adjustment, "value-changed");
  return G_SOURCE_REMOVE;
}

/* GtkTextView measures lines even while it draws, and scrolls if those above have grown. That is
 * too late for the scrollbars to be laid out, so they hear of it after the frame. */
static void
us_source_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  GtkScrolledWindow *window = GTK_SCROLLED_WINDOW (gtk_widget_get_parent (widget));
  GtkWidget *range = gtk_widget_get_first_child (gtk_scrolled_window_get_vscrollbar (window));
  GtkAdjustment *vertical = gtk_scrolled_window_get_vadjustment (window);
  double value = gtk_adjustment_get_value (vertical);

  freeze_for_this_frame (gtk_scrolled_window_get_hadjustment (window));
  freeze_for_this_frame (vertical);
  g_signal_handlers_block_matched (vertical, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, range);
  GTK_WIDGET_CLASS (us_source_view_parent_class)->snapshot (widget, snapshot);
  g_signal_handlers_unblock_matched (vertical, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, range);
  if (gtk_adjustment_get_value (vertical) != value)
    g_idle_add_full (G_PRIORITY_HIGH, announce_value, g_object_ref (vertical), g_object_unref);
}

static void
us_source_view_dispose (GObject *object)
{
  g_clear_handle_id (&US_SOURCE_VIEW (object)->scroll_source, g_source_remove);
  G_OBJECT_CLASS (us_source_view_parent_class)->dispose (object);
}

static void
us_source_view_finalize (GObject *object)
{
  g_hash_table_unref (US_SOURCE_VIEW (object)->breakpoints);
  g_hash_table_unref (US_SOURCE_VIEW (object)->counts);
  G_OBJECT_CLASS (us_source_view_parent_class)->finalize (object);
}

static void
us_source_view_class_init (UsSourceViewClass *klass)
{
  g_autofree char *highlighting = us_install_get_path ("unsend/highlighting");

  G_OBJECT_CLASS (klass)->constructed = us_source_view_constructed;
  G_OBJECT_CLASS (klass)->finalize = us_source_view_finalize;
  G_OBJECT_CLASS (klass)->dispose = us_source_view_dispose;
  GTK_WIDGET_CLASS (klass)->size_allocate = us_source_view_size_allocate;
  GTK_TEXT_VIEW_CLASS (klass)->snapshot_layer = us_source_view_snapshot_layer;
  GTK_WIDGET_CLASS (klass)->snapshot = us_source_view_snapshot;
  US_ADD_SIGNAL (klass, "gutter-clicked", 1, G_TYPE_INT);
  US_ADD_SIGNAL (klass, "count-clicked", 1, G_TYPE_INT);
  US_ADD_SIGNAL (klass, "name-clicked", 0);
  gtk_source_language_manager_append_search_path (gtk_source_language_manager_get_default (),
                                                  highlighting);
  gtk_source_style_scheme_manager_append_search_path (
      gtk_source_style_scheme_manager_get_default (), highlighting);
}

static void
us_source_view_init (UsSourceView *self)
{
  self->breakpoints = g_hash_table_new (NULL, NULL);
  self->counts = g_hash_table_new (NULL, NULL);
}
