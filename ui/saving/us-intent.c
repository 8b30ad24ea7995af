#include "us-intent.h"

#define HELD_KEY "us-intent"
#define CONFIRMED_KEY "us-intent-confirmed"

struct _UsIntent
{
  GObject parent_instance;
  GtkWidget *window; /* weak */
  char *action;
  GVariant *target;
  gboolean is_confirmed;
};

G_DEFINE_FINAL_TYPE (UsIntent, us_intent, G_TYPE_OBJECT)

static GObject *
get_window (GtkWidget *widget)
{
  return G_OBJECT (gtk_widget_get_root (widget));
}

UsIntent *
us_intent_take (GtkWidget *widget)
{
  UsIntent *self = g_object_steal_data (get_window (widget), HELD_KEY);

  if (self == NULL)
    {
      self = g_object_new (US_TYPE_INTENT, NULL);
      g_set_weak_pointer (&self->window, GTK_WIDGET (get_window (widget)));
    }
  return self;
}

void
us_intent_hold (GtkWidget *widget)
{
  g_object_set_data_full (get_window (widget), HELD_KEY, us_intent_take (widget), g_object_unref);
}

void
us_intent_forget (GtkWidget *widget)
{
  g_object_set_data (get_window (widget), HELD_KEY, NULL);
}

static void
clear_action (UsIntent *self)
{
  g_clear_pointer (&self->action, g_free);
  g_clear_pointer (&self->target, g_variant_unref);
}

gboolean
us_intent_redirect (GtkWidget *widget, const char *action, GVariant *target)
{
  UsIntent *self = g_object_get_data (get_window (widget), HELD_KEY);

  if (self == NULL)
    return FALSE;
  clear_action (self);
  self->action = g_strdup (action);
  self->target = target != NULL ? g_variant_ref (target) : NULL;
  return TRUE;
}

static gboolean
activate (gpointer intent)
{
  UsIntent *self = intent;

  if (self->action == NULL || self->window == NULL)
    return G_SOURCE_REMOVE;
  g_object_set_data (G_OBJECT (self->window), CONFIRMED_KEY, self->is_confirmed ? self : NULL);
  gtk_widget_activate_action_variant (self->window, self->action, self->target);
  if (self->window != NULL)
    g_object_set_data (G_OBJECT (self->window), CONFIRMED_KEY, NULL);
  return G_SOURCE_REMOVE;
}

static void
debugger_changed (UsDebugger *debugger, UsChange changes, UsIntent *self)
{
  if (us_debugger_is_moving (debugger))
    return;
  us_intent_resume (g_object_ref (self), NULL);
  g_signal_handlers_disconnect_by_data (debugger, self);
}

static void
release (gpointer intent, GClosure *closure)
{
  g_object_unref (intent);
}

/* Never at once: it may close the window, which must outlive the dialog or the reply in hand. */
void
us_intent_resume (UsIntent *self, UsDebugger *debugger)
{
  if (debugger != NULL && us_debugger_is_moving (debugger))
    g_signal_connect_data (debugger, "changed", G_CALLBACK (debugger_changed), self, release, 0);
  else
    g_idle_add_full (G_PRIORITY_DEFAULT, activate, self, g_object_unref);
}

void
us_intent_confirm (GtkWidget *widget)
{
  UsIntent *self = us_intent_take (widget);

  self->is_confirmed = TRUE;
  us_intent_resume (self, NULL);
}

gboolean
us_intent_is_confirmed (GtkWidget *widget)
{
  return g_object_get_data (get_window (widget), CONFIRMED_KEY) != NULL;
}

static void
us_intent_finalize (GObject *object)
{
  clear_action (US_INTENT (object));
  g_clear_weak_pointer (&US_INTENT (object)->window);
  G_OBJECT_CLASS (us_intent_parent_class)->finalize (object);
}

static void
us_intent_class_init (UsIntentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = us_intent_finalize;
}

static void
us_intent_init (UsIntent *self)
{
}
