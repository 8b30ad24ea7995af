#include "us-failure-kind.h"
#include "us-crash.h"
#include "us-events.h"
#include "us-frames.h"
#include "us-hasher.h"
#include "us-test-report.h"

#define MAX_DEPTH 3
#define MAX_WIDTH 8

static guint64
hash_shape (guint64 hash, UsTerm term, guint depth)
{
  if (us_is_atom (term))
    return us_hash_mix (hash, g_str_hash (us_atom_name (term)));
  if (!us_is_tuple (term) || depth == MAX_DEPTH)
    return us_hash_mix (hash, 0);
  hash = us_hash_mix (hash, us_tuple_size (term));
  for (guint i = 0; i < MIN (us_tuple_size (term), MAX_WIDTH); i++)
    hash = hash_shape (hash, us_tuple_get (term, i), depth + 1);
  return hash;
}

guint32
us_failure_get_place (const UsFailure *self, UsWorld *world, const char **file)
{
  const UsEvent *event = self->event != US_NO_EVENT ? us_event_get (world, self->event) : NULL;
  UsCrashSite site;
  UsFrame frame;

  if (event != NULL && event->kind != US_KIND_HALT && us_exit_find_fault (world, event, &site))
    {
      *file = site.module->path;
      return site.line;
    }

  /* Where a signal finds its victim is chance. */
  *file = "";
  if (event != NULL
      && (event->kind == US_KIND_TEST
          || (event->kind == US_KIND_EXIT && us_exit_is_by_signal (event))))
    return 0;
  us_machine_find_own_frame (us_world_get_machine (world, self->process), &frame);
  if (us_site_is_library (frame.site))
    return 0;
  *file = frame.site->file;
  return frame.site->span.start_line;
}

UsFailureKey
us_failure_get_key (const UsFailure *self, UsWorld *world)
{
  const char *file;
  guint64 hash = us_hash_mix (self->verdict, us_failure_get_place (self, world, &file));
  const UsEvent *event;

  hash = us_hash_mix (hash, g_str_hash (file));
  if (self->event == US_NO_EVENT)
    return hash;
  event = us_event_get (world, self->event);
  if (event->kind == US_KIND_TEST)
    return hash_shape (hash, us_tuple_get (us_event_get_ending (event), 1), 0);
  return hash_shape (hash, event->kind == US_KIND_EXIT ? event->value : event->detail, 0);
}

UsFailure
us_failure_from_event (UsWorld *world, UsEventId id, UsVerdict verdict)
{
  const UsEvent *event = us_event_get (world, id);

  return (UsFailure){ verdict,
                      us_event_fails_test (event) ? us_world_get_failed_tester (world, event)
                                                  : us_event_get_process (world, event),
                      id };
}
