#include "us-goal-card.h"

#include "us-command-line.h"
#include "us-lesson-text.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>
#include <string.h>

struct _UsGoalCard
{
  GtkBox parent_instance;
  GtkImage *icon;
  GtkLabel *state, *text, *finding, *hint, *fix;
  GtkWidget *check_button, *hint_button, *show_button;
};

G_DEFINE_FINAL_TYPE (UsGoalCard, us_goal_card, GTK_TYPE_BOX)

GtkWidget *
us_goal_card_new (guint number)
{
  UsGoalCard *self = g_object_new (US_TYPE_GOAL_CARD, NULL);

  us_actionable_set (self->check_button, "lesson.send",
                     us_command_to_variant (us_command_lesson_check (number)));
  us_actionable_set (self->show_button, "lesson.send",
                     us_command_to_variant (us_command_lesson_solve (number)));
  return GTK_WIDGET (self);
}

static const char *
describe_state (UsGoalItem *goal)
{
  if (!goal->met)
    return *goal->finding != '\0' ? _ ("Not Yet") : _ ("Your Turn");
  return goal->shown ? _ ("Done, with Help") : _ ("Done");
}

/* The first line names the file. Of the others, those to remove are struck through. */
static void
show_fix (UsGoalCard *self, const char *fix)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  for (const char *line = fix; *line != '\0'; line += strspn (line, "\n"))
    {
      gsize length = strcspn (line, "\n");
      PangoAttribute *attribute = NULL;

      if (line == fix)
        attribute = pango_attr_weight_new (PANGO_WEIGHT_BOLD);
      else if (*line == '-')
        attribute = pango_attr_strikethrough_new (TRUE);
      if (attribute != NULL)
        {
          attribute->start_index = line - fix;
          attribute->end_index = attribute->start_index + length;
          pango_attr_list_insert (attributes, attribute);
        }
      line += length;
    }
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  gtk_label_set_text (self->fix, fix);
  gtk_label_set_attributes (self->fix, attributes);
  gtk_widget_set_visible (GTK_WIDGET (self->fix), *fix != '\0');
}

void
us_goal_card_update (UsGoalCard *self, UsGoalItem *goal)
{
  gboolean is_met = goal->met;
  g_autofree char *finding = g_strjoin ("\n", goal->finding, goal->why, NULL);

  us_widget_set_css_class (GTK_WIDGET (self), "met", is_met);
  gtk_widget_set_visible (GTK_WIDGET (self->icon), is_met);
  gtk_label_set_text (self->state, describe_state (goal));
  gtk_label_set_text (self->text, goal->text);
  us_lesson_text_set (self->hint, goal->hint, goal->hint_markup);
  gtk_label_set_text (self->finding, g_strchomp (finding));
  gtk_widget_set_visible (GTK_WIDGET (self->finding), *goal->finding != '\0');
  gtk_widget_set_visible (self->check_button, g_str_equal (goal->about, "program"));
  gtk_widget_set_visible (self->hint_button, *goal->hint != '\0');
  gtk_widget_set_visible (self->show_button, goal->can_show);
  show_fix (self, goal->fix);
}

gboolean
us_goal_card_press (UsGoalCard *self, const char *name)
{
  GtkWidget *button = g_str_equal (name, "check")  ? self->check_button
                      : g_str_equal (name, "hint") ? self->hint_button
                                                   : self->show_button;

  if (!gtk_widget_get_visible (button))
    return FALSE;
  gtk_widget_grab_focus (button);
  g_signal_emit_by_name (button, "clicked");
  return TRUE;
}

static void
us_goal_card_class_init (UsGoalCardClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_css_name (widget_class, "goal");
  gtk_widget_class_set_template_from_resource (widget_class, US_RESOURCES "us-goal-card.ui");
  gtk_widget_class_bind_template_child (widget_class, UsGoalCard, icon);
  gtk_widget_class_bind_template_child (widget_class, UsGoalCard, state);
  gtk_widget_class_bind_template_child (widget_class, UsGoalCard, text);
  gtk_widget_class_bind_template_child (widget_class, UsGoalCard, finding);
  gtk_widget_class_bind_template_child (widget_class, UsGoalCard, hint);
  gtk_widget_class_bind_template_child (widget_class, UsGoalCard, fix);
  gtk_widget_class_bind_template_child (widget_class, UsGoalCard, check_button);
  gtk_widget_class_bind_template_child (widget_class, UsGoalCard, hint_button);
  gtk_widget_class_bind_template_child (widget_class, UsGoalCard, show_button);
}

static void
us_goal_card_init (UsGoalCard *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  us_lesson_text_follow_links (self->hint);
}
