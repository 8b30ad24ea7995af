/* Where a value came from. */
#include "us-branches.h"
#include "us-dispatch.h"
#include "us-event-json.h"
#include "us-event-text.h"
#include "us-events.h"
#include "us-frames.h"
#include "us-labels.h"
#include "us-language.h"
#include "us-map.h"
#include "us-native-record.h"
#include "us-origin.h"
#include "us-phrase.h"
#include "us-states.h"
#include "us-term-tree.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define MAX_QUOTED 80

/* To the child at @position among those that `show term` lists. */
static void
push_turns (UsTermPath *path, UsCode *code, UsTerm holder, guint64 position)
{
  UsTerm rest = holder;

  if (us_is_map (holder))
    us_term_path_push (path, US_SELECT_KEY, us_map_nth (holder, position)->key);
  else if (us_is_native_record (holder))
    us_term_path_push (path, US_SELECT_KEY, us_native_record_field (holder, position));
  else if (us_is_tuple (holder))
    {
      gboolean is_record =
          us_term_tree_get_child (code, holder, us_tuple_size (holder) - 1) == US_NONE;

      us_term_path_push (path, US_SELECT_ELEMENT, us_small ((gint64)position + is_record));
    }
  else
    {
      for (guint64 i = 0; i < position; i++)
        rest = us_tail (rest);
      us_term_path_push_nth (path, position);
      if (!us_is_cons (rest))
        g_array_remove_index (path, path->len - position - 1);
    }
}

/* @term: (inout): the whole, and then the part that @positions lead to */
static gboolean
read_path (UsCode *code, char **positions, UsTerm *term, UsTermPath *path, GError **error)
{
  UsTerm holder = *term;
  guint64 position = 0;

  if (*positions == NULL)
    return TRUE;
  if (!us_parse_number (*positions, &position, error))
    return FALSE;
  if ((*term = us_term_tree_get_child (code, holder, position)) == US_NONE)
    return us_refuse (error, _ ("The term has no part %s."), *positions);
  if (!read_path (code, positions + 1, term, path, error))
    return FALSE;
  push_turns (path, code, holder, position);
  return TRUE;
}

/* Returns: (transfer full): the first line of the expression at @site; NULL if it has no source. */
static char *
quote_site (UsSession *session, const UsSite *site)
{
  const UsSource *source = us_loader_get_source (session->program->loader, site->file);
  const char *start = source != NULL ? source->text : NULL;
  const UsSpan *span = &site->span;
  g_autofree char *line = NULL;
  glong length;
  glong first;
  glong end;

  for (guint32 number = 1; start != NULL && number < span->start_line; number++)
    start = (start = strchr (start, '\n')) != NULL ? start + 1 : NULL;
  if (start == NULL)
    return NULL;
  line = g_strndup (start, strcspn (start, "\r\n"));
  length = g_utf8_strlen (line, -1);
  first = CLAMP ((glong)span->start_column - 1, 0, length);
  end = span->end_line == span->start_line ? CLAMP ((glong)span->end_column - 1, first, length)
                                           : length;
  return g_utf8_substring (line, first, MIN (end, first + MAX_QUOTED));
}

static const struct
{
  const char *name;
  const char *phrase;
} hop_kinds[] = {
  /* Translators: these say what happened to a value. Code or an event follows. */
  [US_HOP_PASSED] = { "passed", N_ ("passed on in") },
  [US_HOP_RETURNED] = { "returned", N_ ("returned as") },
  [US_HOP_CAPTURED] = { "captured", N_ ("captured by a fun in") },
  [US_HOP_THROWN] = { "thrown", N_ ("thrown by") },
  [US_HOP_PUT] = { "put", N_ ("stored by") },
  [US_HOP_OPERAND] = { "computed", N_ ("computed by") },
  [US_HOP_EVENT] = { "event", N_ ("through") },
  [US_HOP_CONSTANT] = { "constant", N_ ("a constant in") },
  [US_HOP_BUILT] = { "built", N_ ("built in") },
  [US_HOP_COMPUTED] = { "computed", N_ ("computed by") },
  [US_HOP_UNPACKED] = { "unpacked", N_ ("matched out of a binary for") },
  [US_HOP_RAISED] = { "raised", N_ ("raised by") },
  [US_HOP_RESULT] = { "result", N_ ("made by") },
  [US_HOP_EDITED] = { "edited", N_ ("set by your") },
  [US_HOP_ENTRY] = { "entry", N_ ("given in the entry call") },
  [US_HOP_LOST] = { "lost", N_ ("cannot be followed beyond") },
  [US_HOP_FAR] = { "far", N_ ("was not followed beyond") },
};

static char *
describe_subject (UsSession *session, const UsHop *hop)
{
  if (hop->event != US_NO_EVENT)
    return us_event_describe (session->world, hop->event);
  if (hop->kind == US_HOP_ENTRY)
    return g_strdup (session->program->call);
  return hop->site != NULL ? quote_site (session, hop->site) : NULL;
}

static void
add_arithmetic (JsonObject *item, const UsHop *hop)
{
  const UsTerm *operands = us_tuple_items (hop->operands);
  GString *out = g_string_new (NULL);

  if (us_tuple_size (hop->operands) == 1)
    {
      g_string_append (out, hop->operation);
      us_phrase_add_arguments (out, operands, 1);
    }
  else
    {
      us_phrase_add_term (out, operands[0]);
      g_string_append_printf (out, " %s ", hop->operation);
      us_phrase_add_term (out, operands[1]);
    }
  g_string_append (out, " = ");
  us_phrase_add_term (out, hop->result);
  us_json_take (item, "values", us_phrase_finish (out));
  if (!hop->has_other)
    return;
  us_json_take (item, "other", us_phrase_term (operands[!hop->followed], MAX_QUOTED));
  us_json_take (item, "origin",
                g_strdup_printf ("origin operand %u %" G_GUINT64_FORMAT " %u", hop->process->number,
                                 hop->step, !hop->followed));
}

static void
add_hop (UsSession *session, UsLocator *locator, JsonObject *item, const UsHop *hop)
{
  const UsSite *site =
      hop->event != US_NO_EVENT ? us_locator_find (locator, hop->event) : hop->site;

  json_object_set_string_member (item, "kind", hop_kinds[hop->kind].name);
  us_json_set_process (item, "process", hop->process);
  if (hop->process != NULL)
    us_json_take (item, "label", us_process_label (session->world, hop->process));
  json_object_set_string_member (item, "how", _ (hop_kinds[hop->kind].phrase));
  us_json_take (item, "code", describe_subject (session, hop));
  if (hop->event != US_NO_EVENT)
    us_event_json_set_place (session->world, locator, item, hop->event);
  else
    us_json_set_site (item, hop->site);
  if (site != NULL && us_site_is_library (site) && !session->library)
    json_object_set_boolean_member (item, "library", TRUE);
  if (hop->kind == US_HOP_OPERAND && hop->process != NULL)
    add_arithmetic (item, hop);
  if (hop->n_times > 1)
    json_object_set_int_member (item, "times", hop->n_times);
  json_object_set_boolean_member (item, "certain", hop->is_certain);
  us_json_set_event (item, "event", hop->event);
  if (hop->process == NULL
      || (hop->event != US_NO_EVENT
          && us_event_get (session->world, hop->event)->track == US_NO_TRACK))
    return;
  us_json_take (item, "command",
                g_strdup_printf ("goto %u %" G_GUINT64_FORMAT, hop->process->number, hop->step));
}

static gboolean
is_same_expression (const UsHop *a, const UsHop *b)
{
  return a->site != NULL && b->site != NULL && a->site->file == b->site->file
         && memcmp (&a->site->span, &b->site->span, sizeof (UsSpan)) == 0;
}

/* OTP's code only hands a value on, unless the chain ends there or crosses to another process.
 * And of two hops at one expression the earlier says more. */
static gboolean
is_shown (UsSession *session, const UsHop *hop)
{
  if (hop->kind >= US_HOP_EVENT)
    return TRUE;
  return hop->site != NULL && (session->library || !us_site_is_library (hop->site))
         && (hop->kind == US_HOP_OPERAND || !is_same_expression (hop, hop + 1));
}

/* @hops: (transfer full) */
static gboolean
reply (UsSession *session, UsRequest *request, GArray *hops)
{
  g_autoptr (UsLocator) locator = us_event_json_create_locator (session, request);
  JsonArray *items = json_array_new ();

  for (guint i = 0; i < hops->len; i++)
    if (is_shown (session, &g_array_index (hops, UsHop, i)))
      add_hop (session, locator, us_json_append (items), &g_array_index (hops, UsHop, i));
  json_object_set_array_member (request->reply, "chain", items);
  json_object_set_int_member (request->reply, "branch", session->branches->current->id);
  g_array_unref (hops);
  return TRUE;
}

static gboolean
find_part (UsSession *session, UsRequest *request, const char *name, char **positions, UsTerm term,
           UsTermPath *path, GError **error)
{
  g_autofree char *text = NULL;

  if (!read_path (session->program->code, positions, &term, path, error))
    return FALSE;
  text = us_term_tree_describe (session->program->code, term);
  us_request_set_value (request, request->reply, "value", term);
  us_json_take (request->reply, "text",
                name == NULL
                    ? g_strdup_printf (_ ("Where %s came from"), text)
                    : g_strdup_printf (*positions != NULL ? _ ("Where %2$s in %1$s came from")
                                                          : _ ("Where %1$s = %2$s came from"),
                                       name, text));
  return TRUE;
}

static gboolean
trace_variable (UsSession *session, UsRequest *request, GError **error)
{
  UsProcess *process = us_session_get_process (session, request, 0, FALSE, error);
  g_auto (GStrv) parts = g_strsplit (us_request_get_word (request, 1), "/", -1);
  const char *word = parts[0] != NULL ? parts[0] : "";
  UsTerm name = us_atom_find (word, strlen (word));
  g_autoptr (UsTermPath) path = us_term_path_new ();
  UsFrame frame;
  guint level;

  if (process == NULL || !us_session_get_frame (session, request, process, &frame, &level, error))
    return FALSE;
  if (!us_language_require (us_world_get_language (session->world), US_FEATURE_ORIGIN, error))
    return FALSE;
  if (name == US_NONE || us_site_find_variable (frame.site, name) == NULL)
    return us_refuse (error, _ ("%s is not bound here."), word);
  return find_part (session, request, word, parts + 1, us_frame_lookup (&frame, name), path, error)
         && reply (session, request,
                   us_origin_of_slot (
                       session->world, process, us_session_get_machine (session, process), level,
                       us_site_find_variable (frame.site, name)->slot, path, &session->progress));
}

static gboolean
trace_message (UsSession *session, UsRequest *request, GError **error)
{
  UsEventId id = us_session_get_event (session, request, 0, error);
  const char *part = us_request_get_word (request, 1);
  g_auto (GStrv) positions = g_strsplit (part != NULL ? part : "", "/", -1);
  g_autoptr (UsTermPath) path = us_term_path_new ();
  const UsEvent *event;

  if (id == US_NO_EVENT)
    return FALSE;
  if (!us_event_has_message (event = us_event_get (session->world, id)))
    return us_refuse (error, _ ("Event %u has no message."), id);
  return find_part (session, request, _ ("the message"), positions, event->value, path, error)
         && reply (session, request,
                   us_origin_of_message (session->world, id, path, &session->progress));
}

/* Reads "P STEP", with perhaps a part after the step. @words: (out): the step, then that part */
static UsProcess *
read_place (UsSession *session, UsRequest *request, guint64 *step, GStrv *words, GError **error)
{
  UsProcess *process = us_session_get_process (session, request, 0, TRUE, error);

  *words = g_strsplit (us_request_get_word (request, 1), "/", -1);
  if (process == NULL
      || !us_language_require (us_world_get_language (session->world), US_FEATURE_ORIGIN, error)
      || !us_parse_number (**words != NULL ? **words : "", step, error))
    return NULL;
  if (!process->failed && *step >= process->track.first_step && *step <= process->track.last_step)
    return process;
  us_refuse (error, _ ("That process has no step %s."), **words);
  return NULL;
}

static gboolean
trace_state (UsSession *session, UsRequest *request, GError **error)
{
  g_autoptr (UsTermPath) path = us_term_path_new ();
  g_auto (UsCursor) cursor = { 0 };
  g_auto (UsState) state = { 0 };
  g_auto (GStrv) words = NULL;
  guint64 step = 0;
  UsProcess *process = read_place (session, request, &step, &words, error);

  if (process == NULL)
    return FALSE;
  us_cursor_init (&cursor, session->world, process, step);
  if (!us_state_read (&state, process, cursor.machine))
    return us_refuse (error, _ ("That process has no state there."));
  if (!find_part (session, request, _ ("the state"), words + 1, state.value, path, error))
    return FALSE;
  if (state.is_spread && path->len == 0)
    return us_refuse (error, _ ("This state is several arguments. Ask about one of them."));
  if (state.is_spread)
    {
      state.slot = us_small_value (us_term_path_peek (path)->which);
      us_term_path_pop (path);
    }
  if (state.element >= 0)
    us_term_path_push (path, US_SELECT_ELEMENT, us_small (state.element));
  return reply (session, request,
                us_origin_of_slot (session->world, process, cursor.machine, state.level, state.slot,
                                   path, &session->progress));
}

static gboolean
trace_operand (UsSession *session, UsRequest *request, GError **error)
{
  g_autoptr (UsTermPath) path = us_term_path_new ();
  g_auto (UsTerm) value = US_NONE;
  g_auto (GStrv) words = NULL;
  guint64 step = 0, operand = 0;
  UsProcess *process = read_place (session, request, &step, &words, error);
  GArray *hops;

  if (process == NULL || !us_request_get_number (request, 2, &operand, error))
    return FALSE;
  hops = us_origin_of_operand (session->world, process, step, MIN (operand, G_MAXUINT), &value,
                               &session->progress);
  if (hops == NULL)
    return us_refuse (error, _ ("That step has no such operand."));
  find_part (session, request, NULL, (char *[]){ NULL }, value, path, NULL);
  return reply (session, request, hops);
}

const UsCommand us_origin_commands[] = {
  { "origin", "P NAME [--frame=F]",
    N_ ("Follow a variable, or a part such as State/0/2, back to what made it"), trace_variable },
  { "origin event", "ID [PART]", N_ ("The same for an event’s message, or a part such as 0/2"),
    trace_message },
  { "origin state", "P STEP", N_ ("The same for a state, or a part such as 57/0"), trace_state },
  { "origin operand", "P STEP N", N_ ("The same for an operand of a step, from 0"), trace_operand },
  { NULL },
};
