#include "us-reads.h"

#include "us-compare.h"
#include "us-file-name.h"
#include "us-map.h"
#include "us-real-disk.h"
#include "us-recorded.h"
#include "us-text.h"

#include <string.h>

/* The primitives under the prim_file.erl of 0.2. */
static const char *const file_primitives[] = { "read_file", "file_info",   "list_dir",
                                               "read_link", "current_dir", NULL };

/* A recording answers these whole, with what is in the file that is their first argument. */
static const char *const recorded_readers[] = {
  "file:read_file", "file:open",    "file:consult",    "file:eval",
  "file:script",    "ets:file2tab", "xmerl_scan:file", "erl_prim_loader:get_file",
  "epp:parse_file", NULL,
};

typedef struct
{
  UsTerm reads;
  UsTerm own; /* a map whose keys are the variables that the program has set */
} Scan;

/* @call: (transfer full) */
static void
add_read (Scan *self, UsTerm call, UsTerm result)
{
  if (us_map_get (self->reads, call) == US_NONE)
    us_term_replace (&self->reads, us_map_put (self->reads, call, result));
  us_term_unref (call);
}

static void
add_variable (Scan *self, UsTerm name, UsTerm value)
{
  if (us_map_get (self->own, name) == US_NONE)
    add_read (self, US_LIST (US_ATOM ("getenv"), us_term_ref (name)), value);
}

/* @item: {Name, Value}, or "Name=Value" */
static void
add_listed_variable (Scan *self, UsTerm item)
{
  g_autofree char *text = us_string_to_utf8 (item);
  const char *equals = text != NULL ? strchr (text, '=') : NULL;
  g_auto (UsTerm) pair = equals != NULL ? US_TUPLE (us_string_new (text, equals - text),
                                                    us_string_new (equals + 1, -1))
                                        : us_term_ref (item);

  if (us_is_tuple_of (pair, 2))
    add_variable (self, us_tuple_get (pair, 0), us_tuple_get (pair, 1));
}

static void
scan_os_call (Scan *self, UsTerm function, guint arity, const UsTerm *args, UsTerm result)
{
  if ((function == US_ATOM ("putenv") || function == US_ATOM ("unsetenv")) && arity > 0)
    us_term_replace (&self->own, us_map_put (self->own, args[0], US_TRUE));
  else if (function == US_ATOM ("getenv") && arity > 0)
    add_variable (self, args[0], arity > 1 && us_equal (result, args[1]) ? US_FALSE : result);
  else if (function == US_ATOM ("getenv") || function == US_ATOM ("env"))
    US_FOR_EACH (item, result)
      add_listed_variable (self, item);
}

/* Returns: (transfer full) (nullable): the bytes of a file's name, which is a binary or text. */
static char *
read_file_name (UsTerm name)
{
  g_autoptr (GString) text = NULL;

  if (us_is_binary (name))
    return g_strndup ((const char *)us_binary_data (name), us_binary_size (name));
  if (us_is_atom (name))
    return g_strdup (us_atom_name (name));
  text = g_string_new (NULL);
  return us_chardata_append (text, name) ? g_strdup (text->str) : NULL;
}

/* A syntax error may quote the file. */
static gboolean
is_failure (UsTerm result)
{
  return result == US_ATOM ("error")
         || (us_is_record (result, US_ATOM ("error"), 2) && us_is_atom (us_tuple_get (result, 1)));
}

/* Only file:read_file/1 has the result that the primitive would have. */
static void
scan_recorded_call (Scan *self, UsTerm module, UsTerm function, UsTerm name, UsTerm result)
{
  g_autofree char *called = g_strconcat (us_atom_name (module), ":", us_atom_name (function), NULL);
  g_autofree char *path = g_strv_contains (recorded_readers, called) ? read_file_name (name) : NULL;

  if (path != NULL && function == US_ATOM ("read_file"))
    add_read (self, US_LIST (function, us_binary_new (path, strlen (path))), result);
  else if (path != NULL && !is_failure (result))
    add_read (self, US_LIST (US_ATOM ("open"), us_binary_new (path, strlen (path))), US_TRUE);
}

static void
scan_call (Scan *self, UsTerm call, UsTerm result)
{
  const UsTerm *items = us_tuple_items (call);
  guint arity = us_tuple_size (call) - 2;

  if (items[0] == US_ATOM ("os"))
    scan_os_call (self, items[1], arity, items + 2, result);
  else if (items[0] == US_ATOM ("unsend"))
    {
      if (g_strv_contains (file_primitives, us_atom_name (items[1])))
        add_read (self, us_list_from_array (arity + 1, items + 1), result);
    }
  else if (arity > 0)
    scan_recorded_call (self, items[0], items[1], items[2], result);
}

static gboolean
is_call (UsTerm detail)
{
  return us_is_tuple (detail) && us_tuple_size (detail) >= 2
         && us_is_atom (us_tuple_get (detail, 0)) && us_is_atom (us_tuple_get (detail, 1));
}

UsTerm
us_world_list_reads (UsWorld *self)
{
  const UsHistory *history = us_world_get_history (self);
  Scan scan = { us_real_disk_list_answers (self), us_map_new (0, NULL) };

  for (UsEventId id = 0; id < history->n_events; id++)
    {
      const UsEvent *event = us_history_event (history, id);

      if ((event->flags & (US_EVENT_DETAILED | US_EVENT_RAISED)) == US_EVENT_DETAILED
          && !us_event_is_dropped (event) && is_call (event->detail) && event->value != US_NONE
          && (event->kind == US_KIND_INPUT || us_tuple_get (event->detail, 0) == US_ATOM ("os")))
        scan_call (&scan, event->detail, event->value);
    }
  us_term_unref (scan.own);
  return scan.reads;
}

void
us_world_hold_reads (UsWorld *self)
{
  g_auto (UsTerm) reads =
      us_sandbox_is_sealed (us_world_get_sandbox (self)) ? us_world_list_reads (self) : US_NONE;

  if (reads != US_NONE)
    us_world_seal (self, us_map_merge (reads, us_world_get_setup_inputs (self)));
}

static void
add_variable_name (GHashTable *variables, UsTerm name, UsTerm value)
{
  g_autofree char *name_text = us_string_to_utf8 (name);
  g_autofree char *value_text = us_string_to_utf8 (value);

  if (name_text != NULL && value_text != NULL && !us_environment_is_default (name_text, value_text))
    g_hash_table_add (variables, g_steal_pointer (&name_text));
}

/* Returns: (transfer full): the file's path, from the working folder if it lies in that. */
static char *
shorten_file_name (UsTerm reads, UsTerm name)
{
  g_auto (UsTerm) call = US_LIST (US_ATOM ("current_dir"));
  UsTerm answer = us_map_get (reads, call);
  g_autofree char *path = read_file_name (name);
  g_autofree char *folder =
      us_is_tuple_of (answer, 2) ? read_file_name (us_tuple_get (answer, 1)) : NULL;

  return g_strdup (folder != NULL ? us_path_skip_folder (path, folder) ?: path : path);
}

static void
add_names (UsTerm reads, UsTerm call, UsTerm result, GHashTable *files, GHashTable *variables)
{
  UsTerm function = us_is_cons (call) ? us_head (call) : US_NONE;
  UsTerm name = us_list_length (call) == 2 ? us_head (us_tail (call)) : US_NIL;

  if ((function == US_ATOM ("read_file") || function == US_ATOM ("open")) && us_is_binary (name)
      && !is_failure (result))
    g_hash_table_add (files, shorten_file_name (reads, name));
  else if (function == US_ATOM ("getenv"))
    add_variable_name (variables, name, result);
  else if (function == US_ATOM ("env"))
    US_FOR_EACH (pair, result)
      if (us_is_tuple_of (pair, 2))
        add_variable_name (variables, us_tuple_get (pair, 0), us_tuple_get (pair, 1));
}

void
us_reads_add_names (UsTerm reads, GHashTable *files, GHashTable *variables)
{
  for (gsize i = 0; i < us_map_size (reads); i++)
    add_names (reads, us_map_nth (reads, i)->key, us_map_nth (reads, i)->value, files, variables);
}
