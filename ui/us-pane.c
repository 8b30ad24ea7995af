#include "us-pane.h"

#include "us-callbacks.h"

typedef struct
{
  UsDebugger *debugger; /* owned */
  GtkWidget *tools;     /* owned */
  char *title;
  const char *language; /* interned; NULL for any */
  UsChange missed;
  gboolean has_tab;   /* it suits the program */
  gboolean is_hidden; /* by the user */
  gboolean is_empty;
  gboolean is_wanted; /* the user asked to see it while it was empty */
} UsPanePrivate;

enum
{
  PROP_DEBUGGER = 1,
  PROP_TITLE,
  PROP_LANGUAGE,
  PROP_TOOLS,
};

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (UsPane, us_pane, GTK_TYPE_BOX)

static UsPanePrivate *
get_private (UsPane *self)
{
  return us_pane_get_instance_private (self);
}

UsDebugger *
us_pane_get_debugger (gpointer pane)
{
  return get_private (US_PANE (pane))->debugger;
}

const char *
us_pane_get_title (UsPane *self)
{
  return get_private (self)->title;
}

GtkWidget *
us_pane_get_tools (UsPane *self)
{
  return get_private (self)->tools;
}

void
us_pane_present (UsPane *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  if (gtk_widget_get_visible (widget))
    gtk_stack_set_visible_child (GTK_STACK (gtk_widget_get_parent (widget)), widget);
}

gboolean
us_pane_is_shrunk (UsPane *self)
{
  return get_private (self)->is_empty && !get_private (self)->is_wanted;
}

static void
set_emptiness (UsPane *self, gboolean is_empty, gboolean is_wanted)
{
  gboolean was_shrunk = us_pane_is_shrunk (self);

  get_private (self)->is_empty = is_empty;
  get_private (self)->is_wanted = is_wanted;
  if (was_shrunk != us_pane_is_shrunk (self))
    g_signal_emit_by_name (self, "shrunk-changed");
}

void
us_pane_set_empty (UsPane *self, gboolean is_empty)
{
  set_emptiness (self, is_empty, is_empty && get_private (self)->is_wanted);
}

void
us_pane_open (UsPane *self)
{
  set_emptiness (self, get_private (self)->is_empty, TRUE);
  us_pane_present (self);
}

gboolean
us_pane_has_tab (UsPane *self)
{
  return get_private (self)->has_tab;
}

gboolean
us_pane_is_hidden (UsPane *self)
{
  return get_private (self)->is_hidden;
}

void
us_pane_set_hidden (UsPane *self, gboolean is_hidden)
{
  get_private (self)->is_hidden = is_hidden;
  gtk_widget_set_visible (GTK_WIDGET (self), get_private (self)->has_tab && !is_hidden);
}

static void
catch_up (UsPane *self)
{
  UsPanePrivate *priv = get_private (self);
  UsChange changes = priv->missed;

  if (changes == 0 || !gtk_widget_get_mapped (GTK_WIDGET (self))
      || !us_debugger_is_open (priv->debugger))
    return;
  priv->missed = 0;
  US_PANE_GET_CLASS (self)->refresh (self, changes);
}

/* A tab that has appeared stays, so that a rollback does not take it from under the pointer. */
static gboolean
has_tab (UsPane *self, UsChange changes)
{
  UsPanePrivate *priv = get_private (self);
  UsPaneClass *klass = US_PANE_GET_CLASS (self);
  UsStatusReply *status = us_debugger_get_status (priv->debugger);

  if (priv->language != NULL
      && g_str_equal (status->language, "while") != g_str_equal (priv->language, "while"))
    return FALSE;
  return klass->is_relevant == NULL || klass->is_relevant (self, status)
         || (!(changes & US_CHANGE_PROGRAM)
             && (priv->has_tab || gtk_widget_get_visible (GTK_WIDGET (self))));
}

static void
debugger_changed (UsPane *self, UsChange changes)
{
  UsPanePrivate *priv = get_private (self);

  priv->missed |= changes;
  if (changes & US_CHANGE_RUN)
    {
      priv->has_tab = has_tab (self, changes);
      us_pane_set_hidden (self, priv->is_hidden);
    }
  catch_up (self);
}

static void
us_pane_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (us_pane_parent_class)->map (widget);
  catch_up (US_PANE (widget));
}

static void
us_pane_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  UsPanePrivate *priv = get_private (US_PANE (object));

  switch (id)
    {
    case PROP_DEBUGGER:
      g_set_object (&priv->debugger, g_value_get_object (value));
      us_connect (priv->debugger, "changed", debugger_changed, object);
      break;
    case PROP_TITLE:
      g_free (priv->title);
      priv->title = g_value_dup_string (value);
      gtk_accessible_update_property (GTK_ACCESSIBLE (object), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                      priv->title, -1);
      break;
    case PROP_LANGUAGE:
      priv->language = g_intern_string (g_value_get_string (value));
      break;
    default:
      g_clear_object (&priv->tools);
      priv->tools = g_object_ref_sink (g_value_get_object (value));
    }
}

static void
us_pane_finalize (GObject *object)
{
  UsPanePrivate *priv = get_private (US_PANE (object));

  g_clear_object (&priv->debugger);
  g_clear_object (&priv->tools);
  g_free (priv->title);
  G_OBJECT_CLASS (us_pane_parent_class)->finalize (object);
}

static void
us_pane_class_init (UsPaneClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->set_property = us_pane_set_property;
  object_class->finalize = us_pane_finalize;
  GTK_WIDGET_CLASS (klass)->map = us_pane_map;
  US_ADD_SIGNAL (klass, "shrunk-changed", 0);
  g_object_class_install_property (
      object_class, PROP_DEBUGGER,
      g_param_spec_object ("debugger", NULL, NULL, US_TYPE_DEBUGGER, G_PARAM_WRITABLE));
  g_object_class_install_property (
      object_class, PROP_TITLE, g_param_spec_string ("title", NULL, NULL, NULL, G_PARAM_WRITABLE));
  g_object_class_install_property (
      object_class, PROP_LANGUAGE,
      g_param_spec_string ("language", NULL, NULL, NULL, G_PARAM_WRITABLE));
  g_object_class_install_property (
      object_class, PROP_TOOLS,
      g_param_spec_object ("tools", NULL, NULL, GTK_TYPE_WIDGET, G_PARAM_WRITABLE));
}

static void
us_pane_init (UsPane *self)
{
  get_private (self)->missed = US_CHANGE_ALL;
  get_private (self)->has_tab = TRUE;
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
}
