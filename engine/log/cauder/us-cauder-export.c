#include "us-cauder-export.h"

#include "us-cauder-log.h"
#include "us-error.h"
#include "us-follow.h"
#include "us-labels.h"
#include "us-parse.h"
#include "us-print.h"
#include "us-rebuild.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

typedef struct
{
  UsWorld *world;
  UsHistory *history;
  GHashTable *files; /* name: text */
} Export;

static void
print_term (GString *out, UsTerm term)
{
  us_term_print (out, term, US_PRINT_EXACT, US_PRINT_MAX);
}

static gboolean
refuse (Export *self, UsEventId id, const char *what, GError **error)
{
  const UsEvent *event = us_history_event (self->history, id);
  g_autofree char *place = us_follower_locate_event (&(UsFollower){ self->world }, id);
  g_autofree char *who =
      us_process_label (self->world, us_world_get_process (self->world, event->track));

  g_set_error (error, US_ERROR, US_ERROR_REFUSED,
               _ ("A CauDEr log cannot hold this run: %s %s at %s"), who, what, place);
  return FALSE;
}

/* A log has no timeouts, so its reader would take the next logged message there if it could. */
static gboolean
timeout_is_implied (Export *self, UsProcess *process, const UsEvent *timeout)
{
  const UsIds *events = &process->track.events;

  for (guint32 i = timeout->position + 1; i < events->length; i++)
    {
      const UsEvent *next = us_history_event (self->history, events->items[i]);
      g_auto (UsCursor) cursor = { 0 };

      if (next->kind == US_KIND_SEND || next->kind == US_KIND_SPAWN)
        break;
      if (next->kind != US_KIND_RECEIVE)
        continue;
      us_cursor_init (&cursor, self->world, process, timeout->step);
      return !us_machine_matches (cursor.machine, next->value);
    }
  return TRUE;
}

/* Returns: why the format has no place for @event, or NULL if it has. */
static const char *
find_objection (Export *self, UsProcess *process, const UsEvent *event)
{
  switch (event->kind)
    {
    case US_KIND_RECEIVE:
      return event->number >= US_SYSTEM_BASE
                     || us_history_event (self->history, event->peer)->kind == US_KIND_SEND
                 ? NULL
                 : _ ("receives a message from a signal, an alias or a timer");
    case US_KIND_TIMEOUT:
      return timeout_is_implied (self, process, event)
                 ? NULL
                 : _ ("times out before a message that it could have taken");
    case US_KIND_EXIT:
      return us_tuple_get (event->detail, 0) == US_ATOM ("signal") ? _ ("is killed") : NULL;
    case US_KIND_SPAWN:
      return (event->flags & US_EVENT_STEPLESS) ? _ ("starts an application") : NULL;
    case US_KIND_EDIT:
      return _ ("has a variable edited");
    case US_KIND_INPUT:
      return _ ("reads a clock or other input");
    case US_KIND_READ:
    case US_KIND_WRITE:
      return _ ("uses shared memory");
    case US_KIND_INSPECT:
      return _ ("inspects a process");
    case US_KIND_STOP:
      return _ ("stops a node");
    default:
      return NULL;
    }
}

static void
write_event (Export *self, GString *out, const UsEvent *event)
{
  const UsProcess *child;

  switch (event->kind)
    {
    case US_KIND_SPAWN:
      child = us_world_get_process (self->world, event->target);
      if (us_process_is_system (child))
        return;
      g_string_append (out, "{trace_spawn,");
      print_term (out, us_pid_node (child->pid));
      g_string_append_printf (out, ",%u,%s}.\n", child->number, child->failed ? "false" : "true");
      return;
    case US_KIND_SEND:
    case US_KIND_RECEIVE:
      if (event->number < US_SYSTEM_BASE)
        g_string_append_printf (out, "{trace_%s,%u}.\n", us_event_kind_name (event->kind),
                                event->number);
      return;
    case US_KIND_START:
      g_string_append (out, "{trace_start,");
      print_term (out, us_tuple_get (event->detail, 2));
      g_string_append_printf (out, ",%s}.\n", us_atom_name (event->value));
      return;
    case US_KIND_NODES:
      g_string_append (out, "{trace_nodes,");
      print_term (out, event->value);
      g_string_append (out, "}.\n");
      return;
    default:
      return;
    }
}

static gboolean
add_process (Export *self, UsProcess *process, GError **error)
{
  g_autoptr (GString) out = g_string_new (NULL);

  for (guint32 i = 0; i < process->track.events.length; i++)
    {
      UsEventId id = process->track.events.items[i];
      const UsEvent *event = us_history_event (self->history, id);
      const char *objection = find_objection (self, process, event);

      if (objection != NULL)
        return refuse (self, id, objection, error);
      write_event (self, out, event);
    }
  g_hash_table_insert (self->files, g_strdup_printf ("trace_%u.log", process->number),
                       g_string_free (g_steal_pointer (&out), FALSE));
  return TRUE;
}

/* Returns: (transfer full): {m,f,[Args]} for "m:f(Args)" with literal arguments, or US_NONE. */
static UsTerm
parse_call (const char *call)
{
  g_autoptr (GRegex) regex =
      g_regex_new ("^([^:(]+):([^:(]+)\\((.*)\\)[\\s.]*$", G_REGEX_DOTALL, 0, NULL);
  g_autofree char *text = g_regex_replace (regex, call, -1, 0, "{\\1,\\2,[\\3]}", 0, NULL);

  return strcmp (text, call) != 0 ? us_parse_term (text, "call", 1, NULL) : US_NONE;
}

static gboolean
add_result (Export *self, const char *call, GError **error)
{
  g_auto (UsTerm) mfa = parse_call (call);
  const UsProcess *entry = us_world_get_entry (self->world);
  const UsIds *events = &entry->track.events;
  const UsEvent *last = events->length > 0
                            ? us_history_event (self->history, events->items[events->length - 1])
                            : NULL;
  GString *out;

  if (mfa == US_NONE)
    {
      g_set_error (error, US_ERROR, US_ERROR_REFUSED,
                   _ ("A CauDEr log cannot hold this run: its call should be module:function(…) "
                      "with literal arguments, not %s"),
                   call);
      return FALSE;
    }

  out = g_string_new ("{call,");
  print_term (out, mfa);
  g_string_append (out, "}.\n{comp,0}.\n{exec,0}.\n{node,");
  print_term (out, us_world_get_home_node (self->world));
  g_string_append_printf (out, "}.\n{pid,%u}.\n", entry->number);
  if (last != NULL && last->kind == US_KIND_EXIT
      && us_is_record (last->detail, US_ATOM ("return"), 2))
    {
      g_string_append (out, "{return,{value,");
      print_term (out, us_tuple_get (last->detail, 1));
      g_string_append (out, "}}.\n{tracing,success}.\n");
    }
  else
    g_string_append (out, "{return,none}.\n{tracing,timeout}.\n");
  g_hash_table_insert (self->files, g_strdup (US_CAUDER_RESULT_FILE), g_string_free (out, FALSE));
  return TRUE;
}

GHashTable *
us_cauder_log_write (UsWorld *world, const char *call, GError **error)
{
  g_autoptr (GHashTable) files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  Export self = { world, us_world_get_history (world), files };

  for (guint32 i = 0; i < us_world_get_n_processes (world); i++)
    {
      UsProcess *process = us_world_get_process (world, i);

      if (!process->dropped && !us_process_is_system (process)
          && !add_process (&self, process, error))
        return NULL;
    }
  return add_result (&self, call, error) ? g_steal_pointer (&files) : NULL;
}

/* Storing */

static gboolean
set_errno_error (const char *path, GError **error)
{
  int code = errno;

  g_set_error (error, G_FILE_ERROR, g_file_error_from_errno (code), "%s: %s", path,
               g_strerror (code));
  return FALSE;
}

/* Returns: (transfer full) (nullable): a file in @folder that is named like one of a log's, but is
 * no part of @log (nullable). */
static char *
find_foreign_file (const char *folder, const UsCauderLog *log)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    if ((us_cauder_log_names_process (name) || g_str_equal (name, US_CAUDER_RESULT_FILE))
        && (log == NULL || !us_cauder_log_has_file (log, name)))
      return g_strdup (name);
  return NULL;
}

static gboolean
check_replaceable (const char *folder, GError **error)
{
  g_autoptr (GError) fault = NULL;
  g_autoptr (UsCauderLog) log = us_cauder_log_read (folder, &fault);
  g_autofree char *name = find_foreign_file (folder, log);
  g_autofree char *shown = g_filename_display_name (folder);

  if (name == NULL)
    return TRUE;
  if (log == NULL && us_cauder_log_exists (folder))
    g_set_error (error, US_ERROR, US_ERROR_REFUSED,
                 _ ("Exporting to “%s” would replace files that are not a log. Choose another "
                    "folder. %s"),
                 shown, fault->message);
  else
    g_set_error (error, US_ERROR, US_ERROR_REFUSED,
                 _ ("Exporting to “%s” would replace “%s”, which is not part of a log. Choose "
                    "another folder."),
                 shown, name);
  return FALSE;
}

/* The processes of an earlier log would otherwise become part of this one. */
static gboolean
remove_stale_files (GHashTable *texts, const char *folder, GError **error)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, error);
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (us_cauder_log_names_process (name) && !g_hash_table_contains (texts, name)
          && g_unlink (path) != 0)
        return set_errno_error (path, error);
    }
  return dir != NULL;
}

static gboolean
write_drafts (GHashTable *texts, const char *drafts, GError **error)
{
  GHashTableIter iter;
  gpointer name, text;

  for (g_hash_table_iter_init (&iter, texts); g_hash_table_iter_next (&iter, &name, &text);)
    {
      g_autofree char *draft = g_build_filename (drafts, name, NULL);

      if (!g_file_set_contents (draft, text, -1, error))
        return FALSE;
    }
  return TRUE;
}

/* Moves the drafts to @folder as long as all has gone well, and removes the rest. */
static gboolean
settle_drafts (GHashTable *texts, const char *drafts, const char *folder, gboolean well,
               GError **error)
{
  GHashTableIter iter;
  gpointer name;

  for (g_hash_table_iter_init (&iter, texts); g_hash_table_iter_next (&iter, &name, NULL);)
    {
      g_autofree char *draft = g_build_filename (drafts, name, NULL);
      g_autofree char *path = g_build_filename (folder, name, NULL);

      well = well && (g_rename (draft, path) == 0 || set_errno_error (path, error));
      if (!well)
        g_unlink (draft);
    }
  g_rmdir (drafts);
  return well;
}

gboolean
us_cauder_log_store (GHashTable *texts, const char *folder, GError **error)
{
  g_autofree char *drafts = g_build_filename (folder, ".export-XXXXXX", NULL);

  if (!check_replaceable (folder, error))
    return FALSE;
  if (g_mkdir_with_parents (folder, 0777) != 0 || g_mkdtemp (drafts) == NULL)
    return set_errno_error (folder, error);
  return settle_drafts (texts, drafts, folder, write_drafts (texts, drafts, error), error)
         && remove_stale_files (texts, folder, error);
}
