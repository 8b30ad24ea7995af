#include "us-diagram-actions.h"

#include "us-widgets.h"

#include <glib/gi18n-lib.h>

#define ZOOM_STEP 1.25

static void
zoom_to (UsDiagramView *view, double zoom)
{
  us_diagram_view_zoom_to (view, zoom, gtk_widget_get_width (GTK_WIDGET (view)) / 2.0,
                           gtk_widget_get_height (GTK_WIDGET (view)) / 2.0);
}

static void
zoom_in (GSimpleAction *action, GVariant *target, gpointer view)
{
  zoom_to (view, us_diagram_view_get_zoom (view) * ZOOM_STEP);
}

static void
zoom_out (GSimpleAction *action, GVariant *target, gpointer view)
{
  zoom_to (view, us_diagram_view_get_zoom (view) / ZOOM_STEP);
}

static void
zoom_reset (GSimpleAction *action, GVariant *target, gpointer view)
{
  zoom_to (view, 1);
}

static void
zoom_to_fit (GSimpleAction *action, GVariant *target, gpointer view)
{
  us_diagram_view_zoom_to_fit (view);
}

static void
go_to_now (GSimpleAction *action, GVariant *target, gpointer view)
{
  us_debugger_select_event (us_diagram_view_get_debugger (view), US_ABSENT);
  us_diagram_view_reveal (view);
}

static void
lanes_changed (gpointer view, UsReply *reply)
{
  if (us_diagram_view_get_debugger (view) != NULL)
    us_diagram_view_refresh (view, us_diagram_view_get_debugger (view), US_CHANGE_RUN);
}

/* These actions have the names of the commands that they send. */
static void
change_lane (GSimpleAction *action, GVariant *process, gpointer view)
{
  us_debugger_ask (
      us_diagram_view_get_debugger (view), view, lanes_changed,
      us_command_lane (g_action_get_name (G_ACTION (action)), g_variant_get_int64 (process)));
}

static void
show_all (GSimpleAction *action, GVariant *target, gpointer view)
{
  us_debugger_ask (us_diagram_view_get_debugger (view), view, lanes_changed,
                   us_command_lane ("all", US_ABSENT));
}

static void
export_to (GSimpleAction *action, GVariant *path, gpointer view)
{
  if (us_diagram_view_get_debugger (view) != NULL)
    us_debugger_move (us_diagram_view_get_debugger (view),
                      us_command_export (g_variant_get_bytestring (path)));
}

static void
export_as (GSimpleAction *action, GVariant *extension, gpointer view)
{
  /* Translators: the name offered for a file. */
  g_autofree char *name =
      g_strconcat (C_ ("file name", "diagram"), ".", g_variant_get_string (extension, NULL), NULL);

  us_ask_export_path (view, _ ("Export the Diagram"), name, "diagram.export-to");
}

GSimpleActionGroup *
us_diagram_actions_new (UsDiagramView *view)
{
  static const GActionEntry entries[] = {
    { "zoom-in", zoom_in },          { "zoom-out", zoom_out },
    { "zoom-reset", zoom_reset },    { "zoom-to-fit", zoom_to_fit },
    { "go-to-now", go_to_now },      { "fold", change_lane, "x" },
    { "unfold", change_lane, "x" },  { "hide", change_lane, "x" },
    { "focus", change_lane, "x" },   { "show-all", show_all },
    { "export", export_as, "s" },    { "group", change_lane, "x" },
    { "ungroup", change_lane, "x" }, { "export-to", export_to, "ay" },
  };
  GSimpleActionGroup *group = g_simple_action_group_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (group), entries, G_N_ELEMENTS (entries), view);
  return group;
}

static void
append_lane_item (GMenu *menu, const char *label, const char *action, const char *key,
                  const UsSceneLane *lane)
{
  g_autoptr (GMenuItem) item =
      us_menu_item_new (label, action, g_variant_new_int64 (lane->process));

  if (key != NULL)
    g_menu_item_set_attribute (item, "accel", "s", key);
  g_menu_append_item (menu, item);
}

const char *
us_diagram_get_fold_action (const UsSceneLane *lane)
{
  if (lane->count > 1)
    return "diagram.ungroup";
  return lane->folded ? "diagram.unfold" : "diagram.fold";
}

GMenuModel *
us_diagram_build_lane_menu (const UsSceneLane *lane)
{
  GMenu *menu = g_menu_new ();

  if (lane->count > 1)
    {
      append_lane_item (menu, _ ("Give Each Its Own Lane"), "diagram.ungroup", "f", lane);
      return G_MENU_MODEL (menu);
    }
  if (lane->alike > 1)
    append_lane_item (menu, _ ("Fold Like Processes Into One Lane"), "diagram.group", NULL, lane);
  if (lane->folded)
    append_lane_item (menu, _ ("Unfold Lane"), "diagram.unfold", "f", lane);
  else
    append_lane_item (menu, _ ("Fold Lane"), "diagram.fold", "f", lane);
  append_lane_item (menu, _ ("Hide Lane"), "diagram.hide", "h", lane);
  append_lane_item (menu, _ ("Hide Unrelated Lanes"), "diagram.focus", "o", lane);
  return G_MENU_MODEL (menu);
}
