#include "us-source-step.h"

#include "us-frames.h"

void
us_source_step_init (UsSourceStep *self, UsWorld *world, UsProcess *process, UsSourceStepKind kind,
                     gboolean library)
{
  const UsMachine *machine = process->failed ? NULL : us_world_get_machine (world, process);
  UsFrame frame;

  *self = (UsSourceStep){ process, kind, library, process->track.step };
  if (machine == NULL)
    return;
  self->depth = us_machine_get_depth (machine);
  if (library)
    return;
  self->depth -= us_machine_find_own_frame (machine, &frame);
  if (us_site_is_library (frame.site))
    self->kind = US_SOURCE_STEP_INTO;
}

static gboolean
is_visible (UsMachine *machine, const UsSite *site, gpointer data)
{
  const UsSourceStep *self = data;

  return self->library || !(us_site_is_library (site) || site->is_hidden);
}

/* Whether the calls that it passes over are behind it. */
static gboolean
is_level (UsMachine *machine, const UsSite *site, gpointer data)
{
  const UsSourceStep *self = data;
  guint depth = us_machine_get_depth (machine);

  return depth < self->depth
         || (self->kind == US_SOURCE_STEP_OVER && depth == self->depth
             && is_visible (machine, site, data));
}

/* Once the frame is left, any of the user's code will do, however deep: that is how a step goes
 * from one call of a fun or a callback to the next. */
gboolean
us_source_step_ends_here (UsMachine *machine, const UsSite *site, gpointer data)
{
  UsSourceStep *self = data;

  if (us_machine_get_pid (machine) != self->process->pid
      || us_machine_get_steps (machine) <= self->from)
    return FALSE;
  if (self->kind != US_SOURCE_STEP_INTO && is_level (machine, site, self))
    self->kind = US_SOURCE_STEP_INTO;
  return self->kind == US_SOURCE_STEP_INTO && is_visible (machine, site, self);
}

guint64
us_source_step_find_back (UsSourceStep *self, UsWorld *world, const UsProgress *progress)
{
  UsScan scan = { world, is_level, NULL, self, progress };
  guint64 start = self->process->track.first_step;
  guint64 step = self->from > start && !self->process->failed ? self->from - 1 : US_NO_STEP;

  if (step != US_NO_STEP && self->kind != US_SOURCE_STEP_INTO)
    step = us_scan_last (&scan, self->process, start, step);
  scan.test = is_visible;
  if (step != US_NO_STEP)
    step = us_scan_last (&scan, self->process, start, step);
  return step != US_NO_STEP || scan.paused ? step : start;
}
