#include "us-class.h"

#include "us-budget.h"
#include "us-file-name.h"
#include "us-file-text.h"
#include "us-lesson-state.h"
#include "us-saved-json.h"
#include "us-workers.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <string.h>

/* So many workers may each take a whole memory budget; more have to share those. */
#define FULL_BUDGETS 4

typedef struct
{
  UsSession *session;
  const UsClassOptions *options;
  char *lesson; /* absolute, as is the folder */
  char *folder;
  JsonArray *rows;
  GPtrArray *waiting; /* the rows that need a worker, each with its arguments */
  GPtrArray *arguments;
} Class;

static void
class_clear (Class *self)
{
  g_free (self->lesson);
  g_free (self->folder);
  json_array_unref (self->rows);
  g_ptr_array_unref (self->waiting);
  g_ptr_array_unref (self->arguments);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Class, class_clear)

/* Rows */

/* In a table, a path is shorter from the class's folder. */
static void
set_error (const Class *self, JsonObject *row, const char *message)
{
  g_autofree char *prefix = g_strconcat (self->folder, "/", NULL);
  GString *summary = g_string_new (message);
  static const char *const totals[] = { "met", "marked", "points", "max_points" };

  for (gsize i = 0; i < G_N_ELEMENTS (totals); i++)
    json_object_set_int_member (row, totals[i], 0);
  json_object_set_array_member (row, "goals", json_array_new ());
  us_json_take (row, "error", g_strdup (message));
  g_string_replace (summary, prefix, "", 0);
  us_json_take (row, "summary", g_string_free (summary, FALSE));
}

/* What went wrong with the first goal that is not met. */
static char *
summarize (JsonArray *goals)
{
  for (guint i = 0; i < us_saved_count (goals); i++)
    {
      JsonObject *goal = us_saved_object_at (goals, i);
      const char *finding = us_saved_get_string (goal, "finding");

      if (g_strcmp0 (us_saved_get_string (goal, "result"), "unmet") == 0)
        return finding != NULL
                   ? g_strdup (finding)
                   : g_strdup_printf (_ ("Not met: %s"), us_saved_get_string (goal, "text"));
    }
  return NULL;
}

static void
set_marks (JsonObject *row, JsonObject *reply)
{
  static const char *const names[] = { "met", "marked", "points", "max_points", "goals", "notice" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (json_object_has_member (reply, names[i]))
      json_object_set_member (row, names[i], json_object_dup_member (reply, names[i]));
  us_json_take (row, "summary", summarize (us_saved_get_array (reply, "goals")));
}

/* Submissions */

static gboolean
is_program (const char *path)
{
  static const char *const suffixes[] = { ".erl", ".escript", ".ex", ".exs", ".while", ".unsend" };

  for (gsize i = 0; i < G_N_ELEMENTS (suffixes); i++)
    if (us_path_has_suffix (path, suffixes[i]))
      return TRUE;
  return g_file_test (path, G_FILE_TEST_IS_DIR);
}

/* With `allowed`, a file does not see those of the other students beside it.
 * Returns: (transfer full): the `open` command. */
static char *
format_opening (const Class *self, char *path)
{
  g_autofree char *memory = g_strdup_printf (
      "%" G_GSIZE_FORMAT,
      MAX (us_get_default_budget () * FULL_BUDGETS / self->options->n_jobs >> 20, 1));
  UsOptions options = self->session->lesson_state->own_options;
  char *paths[] = { self->lesson, path, NULL };

  options.paths = paths;
  options.allowed = paths + 1;
  options.call = options.log = options.seed = NULL;
  if (options.memory == NULL && self->options->n_jobs > FULL_BUDGETS)
    options.memory = memory;
  return us_options_to_command (&options);
}

static void
append_option (GString *arguments, const char *name, const char *value)
{
  g_autofree char *quoted = value != NULL ? g_shell_quote (value) : NULL;

  if (quoted != NULL)
    g_string_append_printf (arguments, " --%s=%s", name, quoted);
}

static void
add_submission (Class *self, const char *name, char *path)
{
  JsonObject *row = us_json_append (self->rows);
  g_autofree char *open = format_opening (self, path);
  GString *arguments;

  us_json_take (row, "name", g_filename_display_name (name));
  us_json_take (row, "path", g_strdup (path));
  if (g_file_test (path, G_FILE_TEST_IS_SYMLINK))
    set_error (self, row, _ ("It is a symbolic link, which may lead to somebody else’s work."));
  else if (!is_program (path))
    set_error (self, row, _ ("It is not a program, a folder or a saved session."));
  else
    {
      arguments = g_string_new (NULL);
      append_option (arguments, "page", self->options->page);
      append_option (arguments, "time", self->options->time);
      g_string_append (arguments, open + strlen ("open"));
      g_ptr_array_add (self->arguments, g_string_free (arguments, FALSE));
      g_ptr_array_add (self->waiting, row);
      us_json_take (row, "command", g_steal_pointer (&open));
    }
}

/* A table of marks from an earlier time is not a student's. */
static gboolean
list_submissions (Class *self, GError **error)
{
  g_autoptr (UsSandbox) disk = us_sandbox_new (NULL);
  g_auto (GStrv) names = us_sandbox_list (disk, self->folder);

  if (names == NULL)
    return us_file_refuse (self->options->folder, US_ERROR_NOT_FOUND, g_strerror (errno), error)
           != NULL;
  for (GStrv name = names; *name != NULL; name++)
    {
      g_autofree char *path = g_build_filename (self->folder, *name, NULL);

      if (**name != '.' && !us_path_has_suffix (*name, US_LESSON_SUFFIX)
          && !us_path_has_suffix (*name, ".csv")
          && us_path_skip_folder (self->lesson, path) == NULL)
        add_submission (self, *name, path);
    }
  return json_array_get_length (self->rows) > 0
         || us_refuse (error, _ ("There is no work to mark in that folder."));
}

/* Workers */

static gboolean
report_progress (const Class *self, guint n_left)
{
  const UsClient *client = &self->session->client;
  guint total = json_array_get_length (self->rows);

  if (us_session_is_report_due (self->session))
    {
      JsonObject *progress = json_object_new ();

      json_object_set_int_member (progress, "submissions", total);
      json_object_set_int_member (progress, "marked", total - n_left);
      client->report (progress, client->data);
    }
  return !client->is_paused (client->data);
}

static gboolean
mark_all (Class *self, GError **error)
{
  g_autoptr (UsWorkers) workers = us_workers_new ();
  gboolean goes_on = TRUE;
  guint n_started = 0;

  do
    {
      while (goes_on && n_started < self->waiting->len
             && us_workers_count_running (workers) < self->options->n_jobs)
        if (!us_workers_start (workers, "mark", self->arguments->pdata[n_started++], error))
          return FALSE;
      goes_on = report_progress (self, self->waiting->len - n_started
                                           + us_workers_count_running (workers));
      if (!goes_on)
        us_workers_stop (workers);
    }
  while (us_workers_poll (workers));

  for (guint i = 0; i < self->waiting->len; i++)
    {
      g_autoptr (GError) fault = NULL;
      JsonObject *reply = i < n_started ? us_workers_get_reply (workers, i, &fault) : NULL;

      if (reply != NULL)
        set_marks (self->waiting->pdata[i], reply);
      else
        set_error (self, self->waiting->pdata[i],
                   fault != NULL ? fault->message
                                 : _ ("Marking was stopped before this was done."));
    }
  return TRUE;
}

JsonArray *
us_session_mark_class (UsSession *session, const UsClassOptions *options, GError **error)
{
  g_auto (Class) self = {
    .session = session,
    .options = options,
    .lesson = g_canonicalize_filename (session->lesson_state->lesson->path, NULL),
    .folder = g_canonicalize_filename (options->folder, NULL),
    .rows = json_array_new (),
    .waiting = g_ptr_array_new (),
    .arguments = g_ptr_array_new_with_free_func (g_free),
  };

  return list_submissions (&self, error) && mark_all (&self, error) ? json_array_ref (self.rows)
                                                                    : NULL;
}
