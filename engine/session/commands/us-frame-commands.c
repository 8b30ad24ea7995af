#include "us-changes.h"
#include "us-dispatch.h"
#include "us-event-json.h"
#include "us-frame-evaluation.h"
#include "us-frames.h"
#include "us-language.h"
#include "us-list.h"
#include "us-phrase.h"
#include "us-print.h"
#include "us-scratch.h"
#include "us-shared-lists.h"
#include "us-state-json.h"
#include "us-tail-calls.h"
#include "us-term-tree.h"

#include <glib/gi18n-lib.h>
#include <string.h>

/* The frame that a request names. */
typedef struct
{
  UsProcess *process;
  UsFrame frame;
  guint level;
  const UsSite *idle; /* (nullable): where a server at rest is shown, unless a frame is named */
} Selection;

static gboolean
select_frame (UsSession *session, UsRequest *request, Selection *selection, GError **error)
{
  selection->process = us_session_get_process (session, request, 0, FALSE, error);
  if (selection->process == NULL)
    return FALSE;
  selection->idle = us_request_get_option (request, "frame") == NULL && !selection->process->failed
                        ? us_session_find_idle_site (session, selection->process)
                        : NULL;
  return us_session_get_frame (session, request, selection->process, &selection->frame,
                               &selection->level, error);
}

static gboolean
show_code (UsSession *session, UsRequest *request, GError **error)
{
  JsonObject *reply = request->reply;
  Selection at;

  if (!select_frame (session, request, &at, error))
    return FALSE;
  if (at.idle != NULL)
    {
      json_object_set_boolean_member (reply, "idle", TRUE);
      at.frame.site = at.idle;
    }
  us_json_set_site (reply, at.frame.site);
  json_object_set_int_member (reply, "column", at.frame.site->span.start_column);
  json_object_set_int_member (reply, "end_line", at.frame.site->span.end_line);
  json_object_set_int_member (reply, "end_column", at.frame.site->span.end_column);
  us_json_take (reply, "function", us_function_describe (at.frame.site->function));
  json_object_set_int_member (reply, "frame", at.level);
  json_object_set_int_member (reply, "step", (gint64)at.process->track.step);
  us_json_set_status (reply, us_world_get_status (session->world, at.process));
  json_object_set_boolean_member (reply, "library", us_site_is_library (at.frame.site));
  us_json_set_end (reply, session, at.process);
  if (at.level == 0 && at.idle == NULL && !us_process_has_exited (at.process))
    us_json_take (reply, "next",
                  us_machine_describe_next (us_world_get_machine (session->world, at.process)));
  return TRUE;
}

/* The arguments of such a function are envelopes and OTP's own records. */
static gboolean
is_inside_library (const UsFunction *function)
{
  UsTerm module = function->module->name;

  return function->module->library && function->parent == NULL
         && (!function->exported || module == US_ATOM ("gen") || module == US_ATOM ("proc_lib")
             || function->name == US_ATOM ("init_it"));
}

static char *
describe_frame (UsSession *session, const UsFrame *frame)
{
  const UsFunction *function = frame->site->function;
  GString *out;

  if (session->library || !is_inside_library (function))
    return us_frame_describe (frame);
  out = g_string_new (NULL);
  us_phrase_add_function (out, function->module->name, function->name);
  g_string_append_printf (out, "/%u", function->arity);
  return us_phrase_finish (out);
}

static void
fill_frame (UsSession *session, JsonObject *item, const UsFrame *frame)
{
  us_json_take (item, "function", us_function_describe (frame->site->function));
  us_json_take (item, "text", describe_frame (session, frame));
  us_json_set_site (item, frame->site);
  json_object_set_boolean_member (item, "library", us_site_is_library (frame->site));
}

static void
fill_replaced_call (UsSession *session, JsonObject *item, UsProcess *process,
                    const UsReplacedCall *call)
{
  guint64 step = (guint64)call->step_high << 32 | call->step_low;
  g_auto (UsCursor) cursor;
  UsFrame frame;

  us_cursor_init (&cursor, session->world, process, step);
  frame = us_machine_get_top_frame (cursor.machine);
  if (!us_session_hides_file (session, frame.site->file))
    fill_frame (session, item, &frame);
  json_object_set_boolean_member (item, "replaced", TRUE);
  json_object_set_int_member (item, "count", call->count);
  us_json_take (item, "command",
                g_strdup_printf ("goto %u %" G_GUINT64_FORMAT, process->number, step));
}

/* A row of the stack is a frame's level, or this plus an index into the replaced calls. */
#define REPLACED_ROW (1U << 31)

typedef struct
{
  UsProcess *process;
  const UsReplacedCall *replaced;
  guint n_replaced;
} Stack;

/* Each frame is followed by the calls that it replaced. */
static gboolean
list_rows (UsSession *session, gpointer data, UsIds *rows)
{
  const Stack *stack = data;
  const UsMachine *machine = us_session_get_machine (session, stack->process);
  UsFrame frame = us_machine_get_top_frame (machine);
  guint left = stack->n_replaced;
  guint level = 0;

  do
    {
      if (!us_session_hides_file (session, frame.site->file))
        us_ids_append (rows, level);
      level++;
      while (left > 0 && stack->replaced[left - 1].depth + level > us_machine_get_depth (machine))
        us_ids_append (rows, REPLACED_ROW + --left);
    }
  while (us_machine_get_caller (machine, &frame));
  return TRUE;
}

static gboolean
show_stack (UsSession *session, UsRequest *request, GError **error)
{
  gboolean with_replaced = us_request_get_option (request, "tail-calls") != NULL;
  g_autofree char *key = NULL;
  g_autofree UsReplacedCall *replaced = NULL;
  const UsMachine *machine;
  Stack stack = { 0 };
  const UsIds *rows;
  guint level = 0;
  Selection at;
  UsPage page;

  if (!select_frame (session, request, &at, error))
    return FALSE;
  stack.process = at.process;
  if (with_replaced && !at.process->failed)
    stack.replaced = us_session_list_replaced_calls (
        session, at.process, us_machine_get_steps (us_session_get_machine (session, at.process)),
        &stack.n_replaced);
  key = g_strdup_printf ("stack %u %u", at.process->number, stack.n_replaced);
  stack.replaced = replaced = g_memdup2 (stack.replaced, stack.n_replaced * sizeof *replaced);
  rows = us_session_recall (session, key, US_MEMO_CUT, list_rows, &stack);
  machine = us_session_get_machine (session, at.process);
  page = us_request_add_page (request, "frames", rows->length);
  at.frame = us_machine_get_top_frame (machine);
  for (guint i = page.first; i < page.end; i++)
    {
      JsonObject *item = us_json_append (page.items);

      if (rows->items[i] >= REPLACED_ROW)
        {
          fill_replaced_call (session, item, at.process, &replaced[rows->items[i] - REPLACED_ROW]);
          continue;
        }
      for (; level < rows->items[i]; level++)
        us_machine_get_caller (machine, &at.frame);
      json_object_set_int_member (item, "frame", level);
      fill_frame (session, item, &at.frame);
    }
  return TRUE;
}

static int
compare_bindings (gconstpointer a, gconstpointer b)
{
  return strcmp (us_atom_name (us_tuple_get (*(const UsTerm *)a, 0)),
                 us_atom_name (us_tuple_get (*(const UsTerm *)b, 0)));
}

/* Returns: (transfer full): {Name, Value} for each variable, by name. */
static GArray *
list_bindings (UsWorld *world, const UsFrame *frame)
{
  g_auto (UsTerm) bindings = us_world_get_language (world)->list_bindings (world, frame);
  GArray *sorted = us_term_array_new ();

  US_FOR_EACH (binding, bindings)
    {
      us_term_array_add (sorted, us_term_ref (binding));
    }
  g_array_sort (sorted, compare_bindings);
  return sorted;
}

/* A variable is taken to be made from the latest one before it that looks like an earlier version.
 */
static void
add_changes (UsSession *session, JsonObject *item, const UsFrame *frame, const UsTerm *binding)
{
  UsCode *code = session->program->code;
  const UsVariable *variable = us_site_find_variable (frame->site, binding[0]);

  while (variable != NULL && (variable = variable->previous) != NULL)
    {
      UsTerm before =
          variable->shown != US_NONE ? us_frame_lookup (frame, variable->name) : US_NONE;

      if (before == US_NONE || before == binding[1]
          || !us_term_is_update_of (code, binding[1], before))
        continue;
      us_json_set_atom (item, "made_from", variable->shown);
      us_json_set_changes (item, code, before, binding[1], US_NONE);
      return;
    }
}

/* Of a server at rest, only the state is the program's. */
static void
add_state (UsSession *session, UsRequest *request, UsProcess *process)
{
  g_auto (UsState) state;
  gboolean has_state =
      us_state_read (&state, process, us_world_get_machine (session->world, process));
  UsPage page = us_request_add_page (request, "variables", has_state);

  if (page.first < page.end)
    {
      JsonObject *item = us_json_append (page.items);

      json_object_set_string_member (item, "name", "State");
      us_state_json_fill (session, item, process, process->track.step, &state);
    }
}

static gboolean
show_variables (UsSession *session, UsRequest *request, GError **error)
{
  g_autoptr (GArray) bindings = NULL;
  Selection at;
  UsPage page;

  if (!select_frame (session, request, &at, error))
    return FALSE;
  if (at.idle != NULL)
    {
      add_state (session, request, at.process);
      return TRUE;
    }
  bindings = list_bindings (session->world, &at.frame);
  page = us_request_add_page (request, "variables", bindings->len);
  for (guint i = page.first; i < page.end; i++)
    {
      const UsTerm *binding = us_tuple_items (g_array_index (bindings, UsTerm, i));
      JsonObject *item = us_json_append (page.items);

      us_json_set_atom (item, "name", binding[0]);
      us_session_add_term (session, item, binding[1]);
      add_changes (session, item, &at.frame, binding);
      us_session_add_origin (session, item,
                             g_strdup_printf ("origin %u --frame=%u %s", at.process->number,
                                              at.level, us_atom_name (binding[0])));
    }
  return TRUE;
}

static gboolean
show_bindings (UsSession *session, UsRequest *request, GError **error)
{
  g_autoptr (GArray) bindings = NULL;
  JsonObject *values;
  Selection at;

  if (!select_frame (session, request, &at, error))
    return FALSE;
  bindings = list_bindings (session->world, &at.frame);
  values = json_object_new ();
  for (guint i = 0; i < bindings->len; i++)
    {
      const UsTerm *binding = us_tuple_items (g_array_index (bindings, UsTerm, i));

      us_request_set_value (request, values, us_atom_name (binding[0]), binding[1]);
    }
  json_object_set_object_member (request->reply, "bindings", values);
  return TRUE;
}

static gboolean
evaluate (UsSession *session, UsRequest *request, GError **error)
{
  g_auto (UsTerm) value = US_NONE;
  gsize before = us_term_live_bytes ();
  JsonObject *result;
  Selection at;

  if (!select_frame (session, request, &at, error))
    return FALSE;
  if (us_request_get_option (request, "live") != NULL)
    value =
        us_session_evaluate_live (session, request, request->text, at.process, &at.frame, error);
  else
    value = us_session_evaluate (session, request->text, at.process, &at.frame, request->reply,
                                 NULL, error);
  if (value == US_NONE)
    return FALSE;
  result = json_object_new ();
  us_session_add_result (session, result, value, MAX (us_term_live_bytes (), before) - before);
  us_request_set_value (request, request->reply, "value", value);
  json_object_set_object_member (request->reply, "result", result);
  return TRUE;
}

/* A table unfolds as the list of its objects would, but only the page is ever made a list. */
static void
add_objects (UsSession *session, UsRequest *request, const UsEtsView *table)
{
  UsPage page = us_request_add_page (request, "children", us_ets_view_count (table));
  g_auto (UsTerm) objects = us_ets_view_list (table, page.first, page.end);
  guint position = page.first;

  US_FOR_EACH (object, objects)
    {
      JsonObject *item = us_json_append (page.items);

      us_json_take (item, "name", g_strdup_printf ("%u", ++position));
      us_session_add_term (session, item, object);
    }
}

static void
add_children (UsSession *session, UsRequest *request, UsTerm term, const char *handle)
{
  JsonArray *items;

  us_term_tree_add_children (session->program->code, request, term, handle);
  items = json_object_get_array_member (request->reply, "children");
  for (guint i = 0; i < json_array_get_length (items); i++)
    us_session_add_origin (session, json_array_get_object_element (items, i), NULL);
}

static gboolean
show_term (UsSession *session, UsRequest *request, GError **error)
{
  const char *handle = us_request_get_word (request, 0);
  UsEtsView table;
  UsTerm term;

  if (us_session_find_table (session, handle, &table))
    add_objects (session, request, &table);
  else if ((term = us_session_find_term (session, handle, error)) != US_NONE)
    add_children (session, request, term, handle);
  else
    return FALSE;
  return TRUE;
}

static gboolean
show_text (UsSession *session, UsRequest *request, GError **error)
{
  const char *handle = us_request_get_word (request, 0);
  UsEtsView table;
  g_auto (UsTerm) term = us_session_find_table (session, handle, &table)
                             ? us_ets_view_list (&table, 0, G_MAXUINT)
                             : us_term_ref (us_session_find_term (session, handle, error));

  if (term != US_NONE)
    us_json_take (request->reply, "text", us_term_describe (term, US_PRINT_MAX));
  return term != US_NONE;
}

const UsCommand us_frame_commands[] = {
  { "show code", "P [--frame=F]", N_ ("Say where a process is, and what it does next"), show_code },
  { "show stack", "P [--tail-calls]", N_ ("List a process’s frames"), show_stack },
  { "show bindings", "P [--frame=F]", N_ ("Print a process’s variables"), show_bindings },
  { "show variables", "P [--frame=F]", N_ ("List them as terms that unfold"), show_variables },
  { "show term", "TERM", N_ ("List the parts of a term"), show_term },
  { "show text", "TERM", N_ ("Print a whole term"), show_text },
  { "eval", "P [--frame=F] [--live] EXPR", N_ ("Evaluate an expression, changing nothing"),
    evaluate },
  { NULL },
};
