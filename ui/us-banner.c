#include "us-banner.h"

#include "us-format.h"
#include "us-link.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

struct _UsBanner
{
  GtkBox parent_instance;
  GtkImage *icon;
  GtkLabel *label;
  GtkWidget *other_button, *button;
};

G_DEFINE_FINAL_TYPE (UsBanner, us_banner, GTK_TYPE_BOX)

void
us_banner_show (UsBanner *self, UsBannerKind kind, const char *format, ...)
{
  US_FORMAT (text, format);
  gboolean is_error = kind == US_BANNER_ERROR;

  us_label_set_linked_text (self->label, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->label), text);
  gtk_image_set_from_icon_name (self->icon, is_error ? "dialog-warning-symbolic"
                                                     : "dialog-information-symbolic");
  us_widget_set_css_class (GTK_WIDGET (self), "failed", is_error);
  gtk_widget_set_visible (self->other_button, FALSE);
  gtk_widget_set_visible (self->button, FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
}

static void
show_button (GtkWidget *button, const char *label, const char *action, const char *target)
{
  gtk_button_set_label (GTK_BUTTON (button), label);
  gtk_widget_set_tooltip_text (button, NULL);
  us_actionable_set (button, action, target != NULL ? g_variant_new_string (target) : NULL);
  gtk_widget_set_visible (button, TRUE);
}

void
us_banner_set_button (UsBanner *self, const char *label, const char *action, const char *target)
{
  show_button (self->button, label, action, target);
}

void
us_banner_set_other_button (UsBanner *self, const char *label, const char *action,
                            const char *target)
{
  show_button (self->other_button, label, action, target);
}

void
us_banner_set_question (UsBanner *self, const char *command)
{
  show_button (self->other_button, _ ("Why?"), "win.ask", command);
  gtk_widget_set_tooltip_text (self->other_button, _ ("Find the Races That Decided This"));
}

static void
us_banner_class_init (UsBannerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_css_name (widget_class, "banner");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_ALERT);
  gtk_widget_class_set_template_from_resource (widget_class, US_RESOURCES "us-banner.ui");
  gtk_widget_class_bind_template_child (widget_class, UsBanner, icon);
  gtk_widget_class_bind_template_child (widget_class, UsBanner, label);
  gtk_widget_class_bind_template_child (widget_class, UsBanner, other_button);
  gtk_widget_class_bind_template_child (widget_class, UsBanner, button);
  gtk_widget_class_bind_template_callback (widget_class, gtk_widget_hide);
}

static void
us_banner_init (UsBanner *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
