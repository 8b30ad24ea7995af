#include "us-holdings.h"

#include "us-file-name.h"
#include "us-loader-elixir.h"
#include "us-reads.h"
#include "us-recorded.h"
#include "us-saved-json.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>
#include <string.h>

/* A sentence names so many; the reply has all. */
#define MAX_NAMED 5

/* Sets of names. */
typedef struct
{
  GHashTable *files, *variables;
} Holdings;

static void
holdings_init (Holdings *self)
{
  *self = (Holdings){ g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };
}

static void
holdings_clear (Holdings *self)
{
  g_hash_table_unref (self->files);
  g_hash_table_unref (self->variables);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Holdings, holdings_clear)

static JsonArray *
list_names (GHashTable *set)
{
  g_autoptr (GList) names = g_list_sort (g_hash_table_get_keys (set), (GCompareFunc)strcmp);
  JsonArray *array = json_array_new ();

  for (GList *name = names; name != NULL; name = name->next)
    {
      g_autofree char *valid = g_utf8_make_valid (name->data, -1);

      json_array_add_string_element (array, valid);
    }
  return array;
}

static gboolean
has_private_file (const Holdings *self, UsSandbox *sandbox)
{
  GHashTableIter iter;
  gpointer path;

  for (g_hash_table_iter_init (&iter, self->files); g_hash_table_iter_next (&iter, &path, NULL);)
    if (us_sandbox_is_private (sandbox, path))
      return TRUE;
  return FALSE;
}

static JsonObject *
holdings_to_json (const Holdings *self)
{
  JsonObject *holds = json_object_new ();

  json_object_set_array_member (holds, "files", list_names (self->files));
  json_object_set_array_member (holds, "variables", list_names (self->variables));
  return holds;
}

/* A file's privacy is noted now: its name may not survive JSON, nor the sandbox a reload. */
void
us_holdings_note (JsonObject *run, UsWorld *world)
{
  g_auto (UsTerm) reads = us_world_list_reads (world);
  g_auto (Holdings) self;

  holdings_init (&self);
  us_reads_add_names (reads, self.files, self.variables);
  json_object_set_object_member (run, "holds", holdings_to_json (&self));
  if (has_private_file (&self, us_world_get_sandbox (world)))
    json_object_set_boolean_member (run, "private", TRUE);
}

static void
add_names (GHashTable *set, JsonArray *names)
{
  for (guint i = 0; i < us_saved_count (names); i++)
    if (us_saved_string_at (names, i) != NULL)
      g_hash_table_add (set, g_strdup (us_saved_string_at (names, i)));
}

/* Returns: whether it is private. */
static gboolean
add_run (Holdings *self, JsonObject *run)
{
  JsonObject *holds = us_saved_get_object (run, "holds");

  add_names (self->files, us_saved_get_array (holds, "files"));
  add_names (self->variables, us_saved_get_array (holds, "variables"));
  return run != NULL && json_object_has_member (run, "private");
}

static guint
count_names (const Holdings *self)
{
  return g_hash_table_size (self->files) + g_hash_table_size (self->variables);
}

gboolean
us_holdings_exceed (JsonObject *run, JsonObject *other)
{
  g_auto (Holdings) self;
  guint n_names;

  holdings_init (&self);
  add_run (&self, other);
  n_names = count_names (&self);
  add_run (&self, run);
  return count_names (&self) > n_names;
}

static gboolean
add_runs (Holdings *self, JsonObject *content)
{
  JsonArray *runs = us_saved_get_array (content, "runs");
  JsonObject *proofs = us_saved_get_object (content, "proofs");
  g_autoptr (GList) goals = proofs != NULL ? json_object_get_members (proofs) : NULL;
  gboolean is_private = FALSE;

  for (guint i = 0; i < us_saved_count (runs); i++)
    is_private |= add_run (self, us_saved_object_at (runs, i));
  for (GList *goal = goals; goal != NULL; goal = goal->next)
    is_private |=
        add_run (self, us_saved_get_object (us_saved_get_object (proofs, goal->data), "run"));
  return is_private;
}

/* What a build reads of its own scripts and of OTP counts among the sources. */
static gboolean
is_source (gpointer path, gpointer unused, gpointer otp_root)
{
  return g_str_has_suffix (path, ".script") || us_path_skip_folder (path, otp_root) != NULL;
}

/* Returns: whether it is private. */
static gboolean
add_program (Holdings *self, UsProgram *program)
{
  g_auto (UsTerm) setup_inputs = us_program_get_setup_inputs (program);
  UsFiles *sources = us_loader_get_files (program->loader);
  g_autoptr (UsSandbox) disk = us_sandbox_new (NULL);
  gboolean is_private;

  us_reads_add_names (setup_inputs, self->files, self->variables);
  us_loader_add_build_inputs (program->loader, self->files, self->variables);
  us_files_add_variable_names (sources, self->variables);
  if (program->is_sealed)
    is_private = us_sandbox_is_private (disk, program->options.paths[0]);
  else
    is_private = us_files_has_private (sources)
                 || has_private_file (self, us_loader_get_sandbox (program->loader));
  g_hash_table_foreach_remove (self->files, is_source,
                               (gpointer)us_loader_get_otp_root (program->loader));
  return is_private;
}

static void
tell (UsRequest *request, JsonArray *names, const char *introduction)
{
  g_autoptr (GString) sentence = g_string_new (introduction);
  guint n_names = json_array_get_length (names);

  for (guint i = 0; i < MIN (n_names, MAX_NAMED); i++)
    g_string_append_printf (sentence, "%s %s", i > 0 ? "," : "",
                            json_array_get_string_element (names, i));
  if (n_names > MAX_NAMED)
    g_string_append_printf (sentence, _ (" and %u more"), n_names - MAX_NAMED);
  if (n_names > 0)
    us_request_add_notice (request, g_string_append_c (sentence, '.')->str);
}

gboolean
us_holdings_report (UsSession *session, UsRequest *request, JsonObject *content)
{
  g_auto (Holdings) self;
  gboolean is_private;
  JsonObject *holds;

  holdings_init (&self);
  is_private = add_program (&self, session->program);
  is_private |= add_runs (&self, content);
  holds = holdings_to_json (&self);
  json_object_set_object_member (request->reply, "holds", holds);
  tell (request, json_object_get_array_member (holds, "files"),
        _ ("The saved file holds what the program read from these files:"));
  tell (request, json_object_get_array_member (holds, "variables"),
        _ ("The saved file holds the values of these environment variables:"));
  if (session->program->unreplayed != NULL)
    us_request_add_notice (request, _ ("The saved file also holds whatever the program read in the "
                                       "part of the recording that is not open."));
  return is_private || session->program->unreplayed != NULL
         || g_hash_table_size (self.variables) > 0;
}
