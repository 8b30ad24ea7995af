#include "us-lesson-pane.h"

#include "us-callbacks.h"
#include "us-class-dialog.h"
#include "us-editor.h"
#include "us-goal-card.h"
#include "us-lesson-text.h"
#include "us-question.h"
#include "us-saver.h"
#include "us-settings.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

#define CARD_MARGIN 8
#define BASE_WIDTH 169

struct _UsLessonPane
{
  GtkBox parent_instance;
  GtkLabel *lesson_title, *page_title, *position, *progress, *unmet, *next_lesson;
  GtkBox *paragraphs, *goals;
  GtkScrolledWindow *scroller;
  GtkWidget *previous_button, *restart_button, *next_button, *summary;
  UsDebugger *debugger;
  UsLessonReply *page; /* the reply that is on show */
  GAction *mark_class; /* owned */
  double page_height;
  guint scroll_source;
};

G_DEFINE_FINAL_TYPE (UsLessonPane, us_lesson_pane, GTK_TYPE_BOX)

static void
empty (GtkBox *box)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (box))) != NULL;)
    gtk_box_remove (box, child);

  /* Until it is measured, GTK 4.8 goes on believing that nothing in a box wraps, whatever is added.
   */
  gtk_widget_measure (GTK_WIDGET (box), GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
}

static GtkWidget *
create_paragraph (UsParagraphItem *paragraph)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                   "xalign", 0.0, NULL);

  us_lesson_text_set (GTK_LABEL (label), paragraph->text, paragraph->markup);
  us_lesson_text_follow_links (GTK_LABEL (label));
  if (paragraph->code)
    {
      gtk_widget_add_css_class (label, "code");
      gtk_label_set_selectable (GTK_LABEL (label), TRUE);
    }
  return label;
}

static void
aim (GtkWidget *button, gint64 page, gboolean exists)
{
  if (exists)
    us_actionable_set (button, "lesson.send",
                       us_command_to_variant (us_command_lesson_page (page)));
  else
    us_actionable_set (button, NULL, NULL);
  gtk_widget_set_sensitive (button, exists);
}

static void
build_page (UsLessonPane *self, UsLessonReply *page)
{
  gtk_label_set_text (self->page_title, page->title);
  empty (self->paragraphs);
  for (guint i = 0; i < page->paragraphs.length; i++)
    gtk_box_append (self->paragraphs, create_paragraph (page->paragraphs.items[i]));
  empty (self->goals);
  for (guint i = 0; i < page->goals.length; i++)
    gtk_box_append (self->goals, us_goal_card_new (i + 1));
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
}

/* The same page keeps its widgets, and so its open hints, its focus and how far it is scrolled. */
static gboolean
is_same_page (const UsLessonReply *a, const UsLessonReply *b)
{
  if (a == NULL || a->page != b->page || !g_str_equal (a->title, b->title)
      || a->paragraphs.length != b->paragraphs.length || a->goals.length != b->goals.length)
    return FALSE;
  for (guint i = 0; i < a->paragraphs.length; i++)
    if (!g_str_equal (a->paragraphs.items[i]->text, b->paragraphs.items[i]->text))
      return FALSE;
  return TRUE;
}

static void
show_position (UsLessonPane *self, UsLessonReply *page, gboolean is_done)
{
  guint number = page->page;
  guint n_pages = page->pages;
  gboolean goes_on = *page->next_command != '\0';
  g_autofree char *position = g_strdup_printf (_ ("%u of %u"), number, n_pages);

  gtk_label_set_text (self->lesson_title, page->lesson);
  gtk_label_set_text (self->position, position);
  aim (self->previous_button, number - 1, number > 1);
  aim (self->restart_button, number, page->has_start);
  if (goes_on)
    {
      us_actionable_set (self->next_button, "open.command",
                         g_variant_new_string (page->next_command));
      gtk_widget_set_sensitive (self->next_button, TRUE);
    }
  else
    aim (self->next_button, number + 1, number < n_pages);
  gtk_button_set_label (GTK_BUTTON (self->next_button), goes_on ? _ ("Next Lesson") : _ ("Next"));
  us_widget_set_label (self->next_button, goes_on ? _ ("Next Lesson") : _ ("Next Page"));
  us_widget_set_css_class (self->next_button, "suggested-action",
                           is_done && (number < n_pages || goes_on));
}

/* The goals of this page stand just above it. */
static void
show_summary (UsLessonPane *self, UsLessonReply *page)
{
  g_autoptr (GString) unmet = g_string_new (NULL);
  g_autofree char *next = g_strdup_printf (_ ("The next lesson is “%s”."), page->next_lesson);

  for (guint i = 0; i < page->unmet.length && page->unmet.items[i]->page != page->page; i++)
    {
      const UsGoalItem *goal = page->unmet.items[i];
      g_autofree char *name = g_strdup_printf (_ ("Page %u"), goal->page);
      g_autofree char *line = g_markup_printf_escaped (
          "%s<a href='page:%u'>%s</a>: %s", i > 0 ? "\n" : "", goal->page, name, goal->text);

      g_string_append (unmet, line);
    }
  gtk_widget_set_visible (self->summary, *page->progress != '\0');
  gtk_label_set_text (self->progress, page->progress);
  us_lesson_text_set (self->unmet, "", unmet->str);
  gtk_widget_set_visible (GTK_WIDGET (self->unmet), unmet->len > 0);
  gtk_label_set_text (self->next_lesson, next);
  gtk_widget_set_visible (GTK_WIDGET (self->next_lesson), *page->next_lesson != '\0');
}

static void
page_shown (gpointer pane, UsLessonReply *page)
{
  UsLessonPane *self = pane;
  gboolean is_done = TRUE;
  guint index = 0;

  if (!page->ok)
    {
      /* A fault in the lesson has a place; a pause, or a lesson that has just closed, has none. */
      if (*page->file != '\0')
        g_signal_emit_by_name (self->debugger, "refused", page);
      return;
    }
  if (!is_same_page (self->page, page))
    build_page (self, page);
  g_set_object (&self->page, page);
  for (GtkWidget *card = gtk_widget_get_first_child (GTK_WIDGET (self->goals)); card != NULL;
       card = gtk_widget_get_next_sibling (card))
    {
      UsGoalItem *goal = page->goals.items[index++];

      us_goal_card_update (US_GOAL_CARD (card), goal);
      is_done = is_done && goal->met;
    }
  show_position (self, page, is_done);
  show_summary (self, page);
}

static gboolean
show_foot_of_card (gpointer pane)
{
  UsLessonPane *self = pane;
  GtkWidget *card = gtk_widget_get_focus_child (GTK_WIDGET (self->goals));
  GtkAdjustment *adjustment = gtk_scrolled_window_get_vadjustment (self->scroller);
  graphene_rect_t bounds;

  self->scroll_source = 0;
  if (card != NULL && gtk_widget_compute_bounds (card, GTK_WIDGET (self->scroller), &bounds))
    gtk_adjustment_set_value (adjustment,
                              gtk_adjustment_get_value (adjustment)
                                  + MAX (bounds.origin.y + bounds.size.height + CARD_MARGIN
                                             - gtk_adjustment_get_page_size (adjustment),
                                         0));
  return G_SOURCE_REMOVE;
}

/* A hint, a finding or a fix must not appear out of view. */
static void
page_resized (UsLessonPane *self, GtkAdjustment *adjustment)
{
  gboolean has_grown = gtk_adjustment_get_upper (adjustment) > self->page_height;

  self->page_height = gtk_adjustment_get_upper (adjustment);

  /* The viewport ignores a value that is set while it is being allocated. */
  if (has_grown)
    {
      g_clear_handle_id (&self->scroll_source, g_source_remove);
      self->scroll_source = g_idle_add_full (G_PRIORITY_DEFAULT, show_foot_of_card, self, NULL);
    }
}

/* Asking is also what makes the engine notice a goal, so it goes on while the pane is out of view.
 */
static void
debugger_changed (UsLessonPane *self, UsChange changes)
{
  gboolean is_in_lesson = us_debugger_get_status (self->debugger)->in_lesson;

  gtk_widget_set_visible (GTK_WIDGET (self), is_in_lesson);
  g_object_set (self->mark_class, "enabled", is_in_lesson, NULL);
  if (is_in_lesson && (changes & US_CHANGE_RUN))
    us_debugger_ask (self->debugger, self, page_shown, us_command_show_lesson ());
}

/* A page's position is reached by opening the program anew, and so is the solution to its goal. */
static gboolean
may_reopen (UsLessonPane *self, const char *command)
{
  guint number = g_str_has_prefix (command, "lesson solve ")
                     ? g_ascii_strtoull (command + strlen ("lesson solve "), NULL, 10)
                     : 0;

  if (number > 0)
    return self->page->goals.items[number - 1]->moves;
  return g_str_has_prefix (command, "lesson page ") || g_str_equal (command, "lesson restart");
}

static void
send_action (GSimpleAction *action, GVariant *parameter, gpointer pane)
{
  UsLessonPane *self = pane;
  const char *command = g_variant_get_string (parameter, NULL);

  if (may_reopen (self, command) && !us_saver_allows (pane, TRUE, "lesson.send", parameter))
    return;
  if (g_str_has_prefix (command, "lesson check ")
      && !us_editor_allows (pane, "lesson.send", parameter))
    return;
  us_debugger_move (self->debugger, us_command_as_given (command));
}

static void
restart_answered (UsLessonPane *self, const char *response)
{
  if (g_str_equal (response, "discard"))
    gtk_widget_activate_action (GTK_WIDGET (self), "lesson.send", "s", "lesson restart");
}

static void
restart_action (GSimpleAction *action, GVariant *unused, gpointer pane)
{
  us_connect (us_question_ask (pane, _ ("Start the Lesson Over?"),
                               _ ("The goals that you have met will be forgotten. Files that you "
                                  "have edited or saved stay as they are."),
                               _ ("_Start Over"), NULL),
              "response", restart_answered, pane);
}

/* Presses a button of the first goal that has it and is open; if all are met, of any. */
static void
press_goal (UsLessonPane *self, const char *name)
{
  for (int pass = 0; pass < 2; pass++)
    {
      GtkWidget *card = gtk_widget_get_first_child (GTK_WIDGET (self->goals));

      for (guint i = 0; card != NULL; i++, card = gtk_widget_get_next_sibling (card))
        if ((pass > 0 || !self->page->goals.items[i]->met)
            && us_goal_card_press (US_GOAL_CARD (card), name))
          return;
    }
}

static void
press_action (GSimpleAction *action, GVariant *parameter, gpointer pane)
{
  UsLessonPane *self = pane;
  const char *name = g_variant_get_string (parameter, NULL);
  GtkWidget *button = g_str_equal (name, "next")       ? self->next_button
                      : g_str_equal (name, "previous") ? self->previous_button
                      : g_str_equal (name, "again")    ? self->restart_button
                                                       : NULL;

  if (!gtk_widget_get_mapped (pane))
    return;
  if (button == NULL)
    press_goal (self, name);
  else if (gtk_widget_get_sensitive (button))
    g_signal_emit_by_name (button, "clicked");
}

static void
keeping_set (gpointer pane, UsReply *reply)
{
  g_warn_if_fail (reply->ok);
}

static void
mark_class_action (GSimpleAction *action, GVariant *unused, gpointer pane)
{
  us_class_dialog_present (GTK_WINDOW (gtk_widget_get_root (pane)),
                           US_LESSON_PANE (pane)->debugger);
}

void
us_lesson_pane_attach (UsLessonPane *self, UsDebugger *debugger)
{
  static const GActionEntry entries[] = {
    { "send", send_action, "s" },
    { "press", press_action, "s" },
    { "restart", restart_action },
    { "mark-class", mark_class_action },
  };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  self->debugger = g_object_ref (debugger);
  us_connect (debugger, "changed", debugger_changed, self);
  us_debugger_ask (debugger, self, keeping_set, us_command_set ("keep-lessons", TRUE));
  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries), self);
  self->mark_class =
      g_object_ref (g_action_map_lookup_action (G_ACTION_MAP (actions), "mark-class"));
  g_object_set (self->mark_class, "enabled", FALSE, NULL);
  gtk_widget_insert_action_group (GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self))), "lesson",
                                  G_ACTION_GROUP (actions));
}

static void
us_lesson_pane_dispose (GObject *object)
{
  g_clear_handle_id (&US_LESSON_PANE (object)->scroll_source, g_source_remove);
  G_OBJECT_CLASS (us_lesson_pane_parent_class)->dispose (object);
}

static void
us_lesson_pane_finalize (GObject *object)
{
  UsLessonPane *self = US_LESSON_PANE (object);

  g_clear_object (&self->debugger);
  g_clear_object (&self->mark_class);
  g_clear_object (&self->page);
  G_OBJECT_CLASS (us_lesson_pane_parent_class)->finalize (object);
}

static void
us_lesson_pane_class_init (UsLessonPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = us_lesson_pane_dispose;
  G_OBJECT_CLASS (klass)->finalize = us_lesson_pane_finalize;
  gtk_widget_class_set_css_name (widget_class, "lesson");
  gtk_widget_class_set_template_from_resource (widget_class, US_RESOURCES "us-lesson-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, UsLessonPane, lesson_title);
  gtk_widget_class_bind_template_child (widget_class, UsLessonPane, page_title);
  gtk_widget_class_bind_template_child (widget_class, UsLessonPane, position);
  gtk_widget_class_bind_template_child (widget_class, UsLessonPane, paragraphs);
  gtk_widget_class_bind_template_child (widget_class, UsLessonPane, goals);
  gtk_widget_class_bind_template_child (widget_class, UsLessonPane, scroller);
  gtk_widget_class_bind_template_child (widget_class, UsLessonPane, previous_button);
  gtk_widget_class_bind_template_child (widget_class, UsLessonPane, restart_button);
  gtk_widget_class_bind_template_child (widget_class, UsLessonPane, next_button);
  gtk_widget_class_bind_template_child (widget_class, UsLessonPane, summary);
  gtk_widget_class_bind_template_child (widget_class, UsLessonPane, progress);
  gtk_widget_class_bind_template_child (widget_class, UsLessonPane, unmet);
  gtk_widget_class_bind_template_child (widget_class, UsLessonPane, next_lesson);
}

/* A pixel for each per cent of the text's size, where the window has that room. */
static void
fit_text_size (UsLessonPane *self)
{
  gtk_scrolled_window_set_max_content_width (
      self->scroller, BASE_WIDTH + g_settings_get_int (us_settings_get (), "text-size"));
}

static void
us_lesson_pane_init (UsLessonPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  us_lesson_text_follow_links (self->unmet);
  us_connect (us_settings_get (), "changed::text-size", fit_text_size, self);
  fit_text_size (self);
  us_connect (gtk_scrolled_window_get_vadjustment (self->scroller), "changed", page_resized, self);
}
