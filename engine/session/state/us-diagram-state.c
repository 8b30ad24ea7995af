#include "us-diagram-state.h"

#include "us-columns.h"
#include "us-events.h"
#include "us-fault-text.h"
#include "us-figure.h"
#include "us-probe.h"

struct _UsDiagramState
{
  UsWorld *world;
  GHashTable *modes; /* by process number */
  UsLaneMode usual_mode;
  GHashTable *groupings; /* by kind */
  UsGrouping usual_grouping;
  const UsCausalPast *only;
  UsTerm filter;
  gboolean system;
  gboolean library;
  UsDiagram *diagram;
};

UsDiagramState *
us_diagram_state_new (UsWorld *world)
{
  UsDiagramState *self = g_new0 (UsDiagramState, 1);

  self->world = world;
  self->modes = g_hash_table_new (NULL, NULL);
  self->groupings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

static void
forget_diagram (UsDiagramState *self)
{
  g_clear_pointer (&self->diagram, us_diagram_free);
}

void
us_diagram_state_free (UsDiagramState *self)
{
  forget_diagram (self);
  g_hash_table_unref (self->modes);
  g_hash_table_unref (self->groupings);
  us_term_unref (self->filter);
  g_free (self);
}

void
us_diagram_state_set_mode (UsDiagramState *self, const UsProcess *process, UsLaneMode mode)
{
  g_hash_table_insert (self->modes, GUINT_TO_POINTER (process->number), GUINT_TO_POINTER (mode));
  forget_diagram (self);
}

void
us_diagram_state_set_all_modes (UsDiagramState *self, UsLaneMode mode)
{
  g_hash_table_remove_all (self->modes);
  self->usual_mode = mode;
  forget_diagram (self);
}

void
us_diagram_state_set_grouping (UsDiagramState *self, const UsProcess *process, UsGrouping grouping)
{
  if (process != NULL)
    g_hash_table_insert (self->groupings, us_process_get_lane_kind (self->world, process),
                         GUINT_TO_POINTER (grouping));
  else
    {
      g_hash_table_remove_all (self->groupings);
      self->usual_grouping = grouping;
    }
  forget_diagram (self);
}

static UsGrouping
get_grouping (const char *kind, gpointer data)
{
  UsDiagramState *self = data;
  gpointer grouping;

  return g_hash_table_lookup_extended (self->groupings, kind, NULL, &grouping)
             ? GPOINTER_TO_UINT (grouping)
             : self->usual_grouping;
}

void
us_diagram_state_set_only (UsDiagramState *self, const UsCausalPast *only)
{
  self->only = only;
  forget_diagram (self);
}

static UsLaneMode
get_open_mode (const UsProcess *process, gpointer data)
{
  return US_LANE_OPEN;
}

void
us_diagram_state_focus (UsDiagramState *self, const UsProcess *process)
{
  g_autoptr (UsLayout) whole =
      us_layout_new (self->world, &(UsSelection){ get_open_mode, get_grouping, .data = self });
  UsFigureArrow arrow;

  us_diagram_state_set_all_modes (self, US_LANE_HIDDEN);
  us_diagram_state_set_mode (self, process, US_LANE_OPEN);
  for (UsEventId id = 0; id < whole->history->n_events; id++)
    if (us_figure_get_arrow (whole, id, &arrow)
        && (arrow.from_lane->process == process || arrow.to_lane->process == process))
      {
        us_diagram_state_set_mode (self, arrow.from_lane->process, US_LANE_OPEN);
        us_diagram_state_set_mode (self, arrow.to_lane->process, US_LANE_OPEN);
      }
}

void
us_diagram_state_set_filter (UsDiagramState *self, UsTerm pattern)
{
  us_term_replace (&self->filter, pattern);
  forget_diagram (self);
}

static UsLaneMode
get_mode (const UsProcess *process, gpointer data)
{
  UsDiagramState *self = data;
  gpointer mode;

  /* A fault has a lane, for its signals to come from. */
  if (us_process_is_hidden (process) && !self->system
      && us_process_get_fault (self->world, process) == US_NO_EVENT)
    return US_LANE_HIDDEN;
  if (g_hash_table_lookup_extended (self->modes, GUINT_TO_POINTER (process->number), NULL, &mode))
    return GPOINTER_TO_UINT (mode);
  return self->usual_mode;
}

static gboolean
keeps_message (UsTerm message, gpointer data)
{
  UsDiagramState *self = data;

  return us_probe_matches (self->world, self->filter, message);
}

const UsDiagram *
us_diagram_state_get (UsDiagramState *self, gboolean system, gboolean library)
{
  UsSelection selection = { get_mode, get_grouping, self->filter != US_NONE ? keeps_message : NULL,
                            self,     self->only,   library };

  if (self->diagram != NULL && self->system == system && self->library == library
      && us_layout_is_current (self->diagram->layout))
    return self->diagram;
  forget_diagram (self);
  self->system = system;
  self->library = library;
  self->diagram = us_diagram_new (self->world, &selection);
  return self->diagram;
}
