#include "us-session.h"

#include "us-branches.h"
#include "us-diagram-state.h"
#include "us-events.h"
#include "us-fold.h"
#include "us-lesson-state.h"
#include "us-navigation.h"
#include "us-phrase.h"
#include "us-roll-log.h"
#include "us-run.h"
#include "us-search-state.h"
#include "us-term-tree.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define REPORT_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)
#define MAX_MEMOS 12
#define MAX_HELD 100000

/* The values of evaluations may keep one part in so many of the memory budget. */
#define RESULTS_SHARE 16

typedef struct
{
  char *key;
  guint64 stamp;
  UsIds ids;
} Memo;

static void
memo_free (gpointer data)
{
  Memo *memo = data;

  us_ids_clear (&memo->ids);
  g_free (memo->key);
  g_free (memo);
}

static void
report_progress (UsSession *self, UsWorld *world)
{
  JsonObject *progress = json_object_new ();

  json_object_set_int_member (progress, "steps", (gint64)us_world_count_steps (world));
  json_object_set_int_member (progress, "events", us_world_get_history (world)->n_done);
  json_object_set_int_member (progress, "processes", us_world_get_n_processes (world));
  if (self->recording > 0)
    {
      json_object_set_boolean_member (progress, "recording", TRUE);
      json_object_set_int_member (progress, "run", (gint64)self->recording);
    }
  if (self->stream != NULL)
    {
      us_json_set_outputs (progress, self->stream);
      g_array_set_size (self->stream, 0);
    }
  self->client.report (progress, self->client.data);
}

gboolean
us_session_is_report_due (UsSession *self)
{
  gint64 now = g_get_monotonic_time ();
  gboolean is_due = self->next_report != 0 && now >= self->next_report;

  if (now >= self->next_report)
    self->next_report = now + REPORT_INTERVAL;
  return is_due;
}

static gboolean
on_progress (gpointer data)
{
  UsSession *self = data;

  if (us_session_is_report_due (self))
    report_progress (self, self->opening != NULL ? self->opening : self->world);
  return !self->client.is_paused (self->client.data);
}

UsSession *
us_session_new (const UsClient *client)
{
  UsSession *self = g_new0 (UsSession, 1);

  self->client = *client;
  self->progress = (UsProgress){ on_progress, self };
  self->breakpoints = g_ptr_array_new_with_free_func ((GDestroyNotify)us_breakpoint_free);
  self->shown = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->held = us_term_array_new ();
  self->origins = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return self;
}

static void
leave_world (UsSession *self)
{
  us_session_changed (self);
  g_queue_clear_full (&self->memos, memo_free);
  g_hash_table_remove_all (self->shown);
  g_clear_pointer (&self->navigation, us_navigation_free);
  g_clear_pointer (&self->roll_log, us_roll_log_free);
  g_clear_pointer (&self->diagram, us_diagram_state_free);
  g_clear_pointer (&self->only, us_causal_past_free);
  g_clear_pointer (&self->only_text, g_free);
  self->reader = self->last_shown = NULL;
  self->here = G_MAXUINT32;
  self->prelude_streamed = 0;
  us_ids_clear (&self->hidden_events);
  self->n_events_seen = 0;
  us_phrase_use_world (NULL);
}

static void
enter_world (UsSession *self)
{
  self->world = self->program->world;
  us_phrase_use_world (self->world);
  self->navigation = us_navigation_new ();
  self->roll_log = us_roll_log_new ();
  self->diagram = us_diagram_state_new (self->world);
}

void
us_session_close (UsSession *self)
{
  leave_world (self);
  g_ptr_array_set_size (self->breakpoints, 0);
  g_clear_pointer (&self->branches, us_branches_free);
  g_clear_pointer (&self->saved_lesson, json_object_unref);
  g_clear_pointer (&self->search_state, us_search_state_free);
  g_clear_pointer (&self->program, us_program_free);
}

void
us_session_leave_lesson (UsSession *self)
{
  g_clear_pointer (&self->lesson_state, us_lesson_state_free);
}

void
us_session_free (UsSession *self)
{
  us_session_leave_lesson (self);
  g_clear_pointer (&self->proofs, json_object_unref);
  g_clear_pointer (&self->tests, json_object_unref);
  us_session_close (self);
  g_ptr_array_unref (self->breakpoints);
  g_hash_table_unref (self->shown);
  g_array_unref (self->held);
  us_ids_clear (&self->results);
  g_hash_table_unref (self->origins);
  g_free (self);
}

void
us_session_set_program (UsSession *self, UsProgram *program)
{
  g_assert (us_world_get_entry (program->world) != NULL);
  us_session_close (self);
  self->program = program;
  self->branches = us_branches_new ();
  self->search_state = us_search_state_new ();
  enter_world (self);
}

void
us_session_set_world (UsSession *self, UsWorld *world)
{
  leave_world (self);
  us_search_state_forget_races (self->search_state);
  for (guint i = 0; i < self->breakpoints->len; i++)
    us_breakpoint_set_world (self->breakpoints->pdata[i], world);
  us_program_set_world (self->program, world);
  enter_world (self);
}

static void
release_held (UsSession *self)
{
  self->first_held += self->held->len;
  g_array_set_size (self->held, 0);
  g_hash_table_remove_all (self->origins);
  self->results.length = 0;
  self->result_bytes = 0;
}

void
us_session_changed (UsSession *self)
{
  self->moves++;
  us_cursor_clear (&self->fault);
  release_held (self);
}

static int
compare_memo_key (gconstpointer memo, gconstpointer key)
{
  return strcmp (((const Memo *)memo)->key, key);
}

/* Steps are only lost together with a new event, so the counts tell one run from the next. */
static guint64
stamp_run (UsSession *self)
{
  const UsHistory *history = us_world_get_history (self->world);
  guint64 n_steps = us_history_count_steps (history);

  return ((guint64)history->n_events << 32) + (n_steps << 1) + (self->system ? 1 : 0);
}

const UsIds *
us_session_recall (UsSession *self, const char *key, UsMemoLife life, UsMemoFunc fill,
                   gpointer data)
{
  guint64 stamp = life == US_MEMO_CUT ? self->moves : stamp_run (self);
  GList *link = g_queue_find_custom (&self->memos, key, compare_memo_key);
  Memo *memo = link != NULL ? link->data : NULL;

  if (link != NULL)
    g_queue_delete_link (&self->memos, link);
  if (memo == NULL || memo->stamp != stamp)
    {
      g_clear_pointer (&memo, memo_free);
      memo = g_new (Memo, 1);
      *memo = (Memo){ g_strdup (key), stamp };
      if (!fill (self, data, &memo->ids))
        {
          memo_free (memo);
          return NULL;
        }
    }
  g_queue_push_head (&self->memos, memo);
  if (self->memos.length > MAX_MEMOS)
    memo_free (g_queue_pop_tail (&self->memos));
  return &memo->ids;
}

void
us_session_add_term (UsSession *self, JsonObject *object, UsTerm term)
{
  g_autofree char *handle =
      g_strdup_printf ("held:%" G_GUINT64_FORMAT, self->first_held + self->held->len);

  us_term_array_add (self->held, us_term_ref (term));
  us_term_tree_fill (self->program->code, object, term, handle);
}

void
us_session_add_result (UsSession *self, JsonObject *object, UsTerm term, gsize n_bytes)
{
  us_ids_append (&self->results, self->held->len);
  self->result_bytes += n_bytes;
  us_session_add_term (self, object, term);
}

void
us_session_limit_held (UsSession *self)
{
  if (self->held->len > MAX_HELD)
    release_held (self);
  if (self->result_bytes <= us_world_get_memory_budget (self->world) / RESULTS_SHARE)
    return;
  for (guint32 i = 0; i < self->results.length; i++)
    us_term_clear (&g_array_index (self->held, UsTerm, self->results.items[i]));
  self->results.length = 0;
  self->result_bytes = 0;
}

void
us_session_add_origin (UsSession *self, JsonObject *object, char *command)
{
  const char *handle = json_object_get_string_member (object, "term");
  g_autofree char *root = g_strndup (handle, strcspn (handle, "/"));
  const char *part = handle + strlen (root);
  guint64 id = 0;

  if (command != NULL)
    g_hash_table_insert (self->origins, g_strdup (root), command);
  if ((command = g_hash_table_lookup (self->origins, root)) != NULL)
    us_json_take (object, "origin", g_strconcat (command, part, NULL));
  else if (g_str_has_prefix (root, "event:")
           && us_parse_number (root + strlen ("event:"), &id, NULL)
           && us_event_has_message (us_event_get (self->world, id)))
    us_json_take (object, "origin",
                  g_strdup_printf ("origin event %u %s", (guint)id, part + (*part == '/')));
}

static UsTerm
find_root_term (UsSession *self, const char *root)
{
  const UsHistory *history = us_world_get_history (self->world);
  const char *colon = strchr (root, ':');
  guint64 number;

  if (colon == NULL || !us_parse_number (colon + 1, &number, NULL))
    return US_NONE;
  if (g_str_has_prefix (root, "held:") && number - self->first_held < self->held->len)
    return g_array_index (self->held, UsTerm, number - self->first_held);
  if (g_str_has_prefix (root, "event:") && number < history->n_events
      && !us_event_is_dropped (us_history_event (history, number)))
    return us_event_get_term (us_history_event (history, number));
  return US_NONE;
}

/* A handle is a root and then the position of a child at each level: "event:31/0/2". */
UsTerm
us_session_find_term (UsSession *self, const char *handle, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (handle, "/", -1);
  UsTerm term = parts[0] != NULL ? find_root_term (self, parts[0]) : US_NONE;
  guint64 position;

  for (guint i = 1; term != US_NONE && parts[i] != NULL; i++)
    term = us_parse_number (parts[i], &position, NULL)
               ? us_term_tree_get_child (self->program->code, term, position)
               : US_NONE;
  if (term == US_NONE)
    us_refuse (error, _ ("There is no term “%s” now."), handle);
  return term;
}

static void
replace_only (UsSession *self, UsCausalPast *only, char *text)
{
  us_diagram_state_set_only (self->diagram, only);
  g_clear_pointer (&self->only, us_causal_past_free);
  g_free (self->only_text);
  self->only = only;
  self->only_text = text;
}

void
us_session_set_only (UsSession *self, UsCausalPast *only, char *text)
{
  replace_only (self, only, text);
  us_session_changed (self);
}

const UsCausalPast *
us_session_get_only (UsSession *self)
{
  if (self->only != NULL && !us_causal_past_is_current (self->only))
    replace_only (self, NULL, NULL);
  return self->only;
}

gboolean
us_session_shows_event (UsSession *self, UsEventId id)
{
  const UsEvent *event = us_event_get (self->world, id);

  return !us_event_is_dropped (event)
         && (self->system
             || !(us_event_is_system (self->world, event)
                  || us_event_is_internal (self->world, event)));
}

gboolean
us_session_shows_process (UsSession *self, const UsProcess *process)
{
  return !process->dropped && (self->system || !us_process_is_hidden (process))
         && us_world_is_spawned (self->world, process);
}

gboolean
us_refuse_paused (GError **error)
{
  return us_refuse (error, _ ("Paused before the search was done."));
}
