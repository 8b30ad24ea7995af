/* Where a breakpoint is hit in the known run, and when and how often lines ran. */
#include "us-breaks.h"
#include "us-dispatch.h"
#include "us-event-json.h"
#include "us-event-text.h"
#include "us-events.h"
#include "us-frames.h"
#include "us-phrase.h"
#include "us-print.h"
#include "us-probe.h"
#include "us-scan.h"

#include <glib/gi18n-lib.h>

#define MAX_HITS 200000

/* Counting runs the program again, a step at a time. */
#define MAX_STEPS_COUNTED_UNASKED 2000000

/* A hit as it is remembered: an event's id and no process, or a process's index and a step. */
enum
{
  HIT_PROCESS,
  HIT_LOW,
  HIT_HIGH,
  HIT_SIZE
};

static gboolean
list_hits (UsSession *session, gpointer breakpoint, UsIds *ids)
{
  g_autoptr (GPtrArray) only = g_ptr_array_new ();
  UsHitSearch search = { session->world, only, session->system, &session->progress };
  g_autoptr (GArray) hits = NULL;

  g_ptr_array_add (only, breakpoint);
  hits = us_hit_search_list (&search, MAX_HITS + 1); /* to know whether there are more */
  for (guint i = 0; i < hits->len; i++)
    {
      const UsHit *hit = &g_array_index (hits, UsHit, i);

      us_ids_append (ids, hit->step == US_NO_STEP ? US_NO_TRACK : hit->process->index);
      us_ids_append (ids, hit->step == US_NO_STEP ? hit->rank - 1 : (guint32)hit->step);
      us_ids_append (ids, hit->step >> 32);
    }
  return !search.paused;
}

static void
fill_event_hit (UsSession *session, UsLocator *locator, JsonObject *item, UsEventId id)
{
  const UsEvent *event = us_event_get (session->world, id);
  gboolean done = us_event_is_done (event);

  us_json_set_process (item, "process", us_event_get_process (session->world, event));
  us_json_set_event (item, "event", id);
  us_json_take (item, "text", us_event_describe (session->world, id));
  json_object_set_boolean_member (item, "done", done);
  us_json_take (item, "command", g_strdup_printf ("%s event %u", done ? "roll" : "replay", id));
  us_event_json_set_place (session->world, locator, item, id);
}

/* The world is at the cut, not at the hit, so the expression may use no more than a condition. */
static void
add_printed (UsWorld *world, JsonObject *item, const UsMachine *machine, const char *expression)
{
  g_autoptr (GError) error = NULL;
  g_auto (UsTerm) value = us_probe_evaluate (world, machine, expression, &error);

  if (value != US_NONE)
    us_json_take (item, "printed", us_term_describe (value, US_TEXT_LIMIT));
  else
    us_json_take (item, "not_printed", g_strdup (error->message));
}

static void
fill_step_hit (const UsMachine *machine, JsonObject *item, UsProcess *process, guint64 step)
{
  us_json_set_process (item, "process", process);
  if (machine != NULL)
    {
      UsFrame frame = us_machine_get_top_frame (machine);

      us_json_take (item, "text", us_frame_describe (&frame));
      us_json_set_site (item, frame.site);
    }
  else
    us_json_take (item, "text", g_strdup_printf (_ ("step %lu"), (gulong)step));
  json_object_set_boolean_member (item, "done", step < process->track.step);
  us_json_take (item, "command",
                g_strdup_printf ("goto %u %" G_GUINT64_FORMAT, process->number, step));
}

static void
fill_hit (UsSession *session, UsLocator *locator, JsonObject *item, const guint32 *hit,
          const char *expression)
{
  guint64 step = (guint64)hit[HIT_HIGH] << 32 | hit[HIT_LOW];
  const UsMachine *machine = NULL;
  UsProcess *process;

  if (hit[HIT_PROCESS] != US_NO_TRACK)
    {
      process = us_world_get_process (session->world, hit[HIT_PROCESS]);
      machine = us_locator_reach (locator, process, step);
      fill_step_hit (machine, item, process, step);
    }
  else
    {
      const UsEvent *event = us_event_get (session->world, hit[HIT_LOW]);

      fill_event_hit (session, locator, item, hit[HIT_LOW]);
      process = us_event_get_process (session->world, event);
      if (expression != NULL && process != NULL)
        machine = us_locator_reach (locator, process, event->step);
    }
  if (expression != NULL && machine != NULL)
    add_printed (session->world, item, machine, expression);
}

static gboolean
add_hits (UsSession *session, UsRequest *request, UsBreakpoint *breakpoint, GError **error)
{
  g_autofree char *key = g_strdup_printf ("hits %d %s %u %s", breakpoint->kind,
                                          breakpoint->file != NULL ? breakpoint->file : "",
                                          breakpoint->line, breakpoint->text);
  const char *expression = us_request_get_option (request, "print");
  g_autoptr (UsLocator) locator = expression != NULL
                                      ? us_locator_new (session->world, G_MAXUINT64)
                                      : us_event_json_create_locator (session, request);
  const UsIds *hits = us_session_recall (session, key, US_MEMO_RUN, list_hits, breakpoint);
  UsPage page;

  if (hits == NULL)
    return us_refuse_paused (error);
  if (expression != NULL
      && !us_language_require (us_world_get_language (session->world), US_FEATURE_CONDITION, error))
    return FALSE;
  page = us_request_add_page (request, "hits", MIN (hits->length / HIT_SIZE, MAX_HITS));
  for (guint i = page.first; i < page.end; i++)
    {
      if (expression != NULL && !session->progress.func (session->progress.data))
        return us_refuse_paused (error);
      fill_hit (session, locator, us_json_append (page.items), &hits->items[(gsize)i * HIT_SIZE],
                expression);
    }
  if (hits->length > MAX_HITS * HIT_SIZE)
    json_object_set_string_member (request->reply, "notice",
                                   _ ("There are more hits than are listed. Add a condition."));
  return TRUE;
}

static gboolean
show_hits (UsSession *session, UsRequest *request, GError **error)
{
  UsBreakpoint *breakpoint = us_session_get_breakpoint (session, request, error);

  return breakpoint != NULL && add_hits (session, request, breakpoint, error);
}

static gboolean
show_visits (UsSession *session, UsRequest *request, GError **error)
{
  g_autoptr (UsBreakpoint) line = us_breaks_create_line (session, request, error);

  return line != NULL && add_hits (session, request, line, error);
}

/* Counts */

static gboolean
count_step (UsMachine *machine, const UsSite *site, gpointer data)
{
  UsIds *counts = data;

  if (us_machine_has_crashed (machine))
    return FALSE;
  while (counts->length <= site->id)
    us_ids_append (counts, 0);
  counts->items[site->id] += counts->items[site->id] < G_MAXUINT32;
  return FALSE;
}

/* Fills @counts by the id of each site. */
static gboolean
count_steps (UsSession *session, gpointer data, UsIds *counts)
{
  UsScan scan = { session->world, count_step, .data = counts, &session->progress };

  for (guint32 i = 0; i < us_world_get_n_processes (session->world) && !scan.paused; i++)
    {
      UsProcess *process = us_world_get_process (session->world, i);

      /* The step that a process stands before at the end of what is known has not run. */
      if (!process->dropped && !process->failed && process->track.last_step > 0
          && (session->system || !us_process_is_hidden (process)))
        us_scan_first (&scan, process, 0, process->track.last_step - 1);
    }
  return !scan.paused;
}

/* Returns: (transfer full) (element-type guint64): by line. */
static GArray *
sum_by_line (UsCode *code, const UsIds *counts, const char *file)
{
  GArray *sums = g_array_new (FALSE, TRUE, sizeof (guint64));

  for (guint32 id = 0; id < counts->length; id++)
    {
      const UsSite *site = counts->items[id] > 0 ? us_code_get_site (code, id) : NULL;

      if (site == NULL || site->file != file || !us_site_enters_line (site))
        continue;
      g_array_set_size (sums, MAX (sums->len, site->span.start_line + 1));
      g_array_index (sums, guint64, site->span.start_line) += counts->items[id];
    }
  return sums;
}

static gboolean
show_counts (UsSession *session, UsRequest *request, GError **error)
{
  const UsSource *source =
      us_program_find_source (session->program, us_request_get_word (request, 0), error);
  gboolean is_counted = us_request_get_option (request, "always") != NULL
                        || us_history_count_steps (us_world_get_history (session->world))
                               <= MAX_STEPS_COUNTED_UNASKED;
  const UsIds *counts = &(UsIds){ 0 };
  g_autoptr (GArray) sums = NULL;
  JsonArray *items;

  if (source == NULL)
    return FALSE;
  if (is_counted
      && (counts = us_session_recall (session, "counts", US_MEMO_RUN, count_steps, NULL)) == NULL)
    return us_refuse_paused (error);
  sums = sum_by_line (session->program->code, counts, g_intern_string (source->path));
  items = json_array_new ();
  for (guint line = 0; line < sums->len; line++)
    if (g_array_index (sums, guint64, line) > 0)
      {
        JsonObject *item = us_json_append (items);

        json_object_set_int_member (item, "line", line);
        json_object_set_int_member (item, "count", (gint64)g_array_index (sums, guint64, line));
      }
  json_object_set_array_member (request->reply, "counts", items);
  json_object_set_boolean_member (request->reply, "complete", is_counted);
  return TRUE;
}

const UsCommand us_hit_commands[] = {
  { "show hits", "ID [--print=EXPR]", N_ ("List where a breakpoint is hit in the known run"),
    show_hits },
  { "show visits", "FILE LINE [--print=EXPR]", N_ ("List the times that a line ran"), show_visits },
  { "show counts", "FILE [--always]", N_ ("Say how often each line of a file ran"), show_counts },
  { NULL },
};
