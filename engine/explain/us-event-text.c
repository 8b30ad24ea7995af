#include "us-event-text.h"

#include "us-crash.h"
#include "us-disk-text.h"
#include "us-events.h"
#include "us-fault-text.h"
#include "us-frames.h"
#include "us-inspect.h"
#include "us-labels.h"
#include "us-language.h"
#include "us-linkage.h"
#include "us-output.h"
#include "us-phrase.h"
#include "us-socket-text.h"
#include "us-start-name.h"
#include "us-test-report.h"
#include "us-text.h"
#include "us-variants.h"

#include <glib/gi18n-lib.h>

static void
add_number (GString *out, const char *before, guint32 number)
{
  g_autofree char *text = us_phrase_number (number);

  g_string_append_printf (out, "%s%s", before, text);
}

static void
add_message (GString *out, UsTerm message)
{
  g_autofree char *text = us_phrase_term (message, US_MESSAGE_LIMIT);

  g_string_append_printf (out, " %s", text);
}

static void
add_test (GString *out, const UsEvent *event)
{
  UsTerm report = us_event_get_argument (event, 0);
  g_autofree char *name = us_event_get_test_name (event);
  g_autofree char *reason = us_event_fails_test (event) ? us_exit_describe_reason (event) : NULL;

  g_string_append_printf (out, " %s", name);
  add_message (out, us_tuple_get (report, us_is_record (report, US_ATOM ("finished"), 3) ? 2 : 0));
  if (reason != NULL)
    g_string_append_printf (out, ": %s", reason);
}

/* How an event is told. */
typedef struct
{
  UsWorld *world;
  gboolean is_plain; /* with numbers and envelopes */
} Teller;

static void
add_process (const Teller *self, GString *out, const char *before, const UsProcess *process)
{
  g_autofree char *name =
      self->is_plain ? us_phrase_number (process->number) : us_process_label (self->world, process);

  g_string_append_printf (out, "%s%s", before, name);
}

static void
add_destination (const Teller *self, GString *out, UsEventId id)
{
  const UsProcess *target = us_event_get_target (self->world, us_event_get (self->world, id));
  UsTerm name = us_event_get_name (self->world, id);

  g_string_append (out, " → ");
  if (name != US_NONE && (self->is_plain || target == NULL))
    us_phrase_add_term (out, name);
  else if (target != NULL)
    add_process (self, out, "", target);
  else
    g_string_append (out, _ ("nobody"));
}

/* A send or a receive in an envelope is known by the envelope's word alone. */
static void
add_content (const Teller *self, GString *out, UsEventId id)
{
  const UsEvent *event = us_event_get (self->world, id);
  UsTerm message = event->value;
  const char *word = self->is_plain ? NULL : us_event_unwrap (self->world, id, &message);

  if (word != NULL && event->track != US_NO_TRACK)
    g_string_assign (out, word);
  else if (word != NULL)
    g_string_append_printf (out, " %s", word);
  add_message (out, message);
}

static void
add_spawn (const Teller *self, GString *out, const UsProcess *child)
{
  g_autofree char *start = self->is_plain ? us_start_describe (child->start) : NULL;

  add_process (self, out, " ", child);
  if (start != NULL)
    g_string_append_printf (out, ": %s", start);
}

static char *
describe_signal (const Teller *self, const UsSignal *signal)
{
  static const char *const names[] = {
    [US_SIGNAL_EXIT] = N_ ("exit signal"),
    [US_SIGNAL_LINK_EXIT] = N_ ("exit of a link"),
    [US_SIGNAL_DOWN] = N_ ("monitor down"),
    [US_SIGNAL_ALIAS] = N_ ("message to an alias"),
    [US_SIGNAL_MESSAGE] = N_ ("system message"),
    [US_SIGNAL_NODE_STOP] = N_ ("node stopped"),
    [US_SIGNAL_NODEUP] = N_ ("system message"),
    [US_SIGNAL_EXIT_STEP] = N_ ("step of an exit"),
    [US_SIGNAL_PORT] = N_ ("message from a port"),
    [US_SIGNAL_UNDER_WAY] = N_ ("message to another node"),
    [US_SIGNAL_WATCH] = N_ ("link or monitor from another node"),
    [US_SIGNAL_JOIN] = N_ ("connection to another node of the cluster"),
  };
  UsTerm value = signal->kind != US_SIGNAL_JOIN ? signal->value : US_NONE;
  const char *word = self->is_plain || value == US_NONE ? NULL : us_message_unwrap (&value);
  GString *out = g_string_new (word != NULL ? word : _ (names[signal->kind]));

  if (value != US_NONE)
    add_message (out, value);
  add_process (self, out, " → ", us_world_get_process (self->world, signal->to));
  return us_phrase_finish (out);
}

static void
add_exit (GString *out, const UsEvent *event)
{
  UsTerm how = us_tuple_get (event->detail, 0);
  g_autofree char *what = how == US_ATOM ("return")
                              ? us_phrase_term (us_tuple_get (event->detail, 1), US_MESSAGE_LIMIT)
                              : us_exit_describe_reason (event);

  if (how == US_ATOM ("return"))
    g_string_printf (out, _ ("exit, returning %s"), what);
  else if (how == US_ATOM ("signal"))
    g_string_printf (out, _ ("killed by a signal: %s"), what);
  else if (how == US_ATOM ("exit"))
    g_string_printf (out, "exit %s", what);
  else
    g_string_printf (out, _ ("crash: %s %s"), us_atom_name (how), what);
}

static void
add_output (GString *out, UsTerm text)
{
  g_autofree char *start =
      g_utf8_make_valid ((const char *)us_binary_data (text),
                         (gssize)MIN (us_binary_size (text), (gsize)4 * US_TEXT_LIMIT));
  g_auto (UsTerm) string = us_current_inspector != NULL ? us_binary_new (start, strlen (start))
                                                        : us_string_new (start, -1);

  add_message (out, string);
}

/* The BIFs of Unsend's own module are named as the program knows them: without a module. */
static void
add_call (GString *out, const UsEvent *event)
{
  UsTerm module = us_tuple_get (event->detail, 0);
  UsTerm name = us_tuple_get (event->detail, 1);
  const UsTerm *args = us_tuple_items (event->detail) + 2;
  guint n_args = us_tuple_size (event->detail) - 2;

  g_string_truncate (out, 0);
  if (us_event_is_disk_call (event))
    {
      us_disk_call_add_text (out, event);
      return;
    }

  /* The last argument of unsend:start_timer/4 tells which function the program called. */
  if (name == US_ATOM ("start_timer") && n_args == 4 && args[--n_args] == US_FALSE)
    name = US_ATOM ("send_after");
  if (us_event_reads_input (event, US_ATOM ("random")))
    {
      module = US_ATOM ("rand");
      name = args[0] == US_ATOM ("seed") ? args[0] : US_ATOM ("uniform");
      n_args = us_is_small (args[0]);
    }
  us_phrase_add_function (out, module != US_ATOM ("unsend") ? module : US_ATOM ("erlang"), name);
  us_phrase_add_arguments (out, args, n_args);
  if (us_event_is_piece (event) && us_is_tuple (event->value))
    {
      /* Translators: a call comes before, and a key of its table after. */
      g_string_append_printf (out, " %s ", _ ("pauses after"));
      us_phrase_add_term (out, us_tuple_get (event->value, 0));
      return;
    }
  if (event->flags & US_EVENT_RAISED)
    g_string_append_printf (out, " %s ", _ ("fails with"));
  else if (event->value != US_TRUE && event->value != US_ATOM ("ok"))
    g_string_append (out, " = ");
  else
    return;
  us_phrase_add_term (out, event->value);
}

static void
add_load (GString *out, const UsEvent *event)
{
  UsTerm name = us_tuple_get (event->detail, 1);

  if (name == US_ATOM ("delete_code") || name == US_ATOM ("purge_code"))
    g_string_assign (out, name == US_ATOM ("delete_code") ? "delete" : "purge");
  add_message (out, us_tuple_get (event->detail, 2));
  if (event->value != US_TRUE && event->value != US_ATOM ("ok")
      && !us_is_record (event->value, US_ATOM ("run"), 2))
    {
      g_string_append (out, " =");
      add_message (out, event->value);
    }
}

static void
add_lookup (GString *out, const UsEvent *event)
{
  UsTerm callee = us_tuple_get (event->detail, 3);

  g_string_assign (out, "call");
  add_message (out, us_is_fun (callee) ? callee : us_tuple_get (event->detail, 2));
  if (!us_is_fun (callee))
    {
      g_string_append_c (out, ':');
      us_phrase_add_term (out, callee);
      g_string_append_printf (out, "/%d", (int)us_small_value (us_tuple_get (event->detail, 4)));
    }
  if (event->value == US_LOOKUP_ABSENT || event->value == US_LOOKUP_PURGED)
    g_string_append_printf (out, ", %s",
                            event->value == US_LOOKUP_ABSENT ? _ ("which is not loaded")
                                                             : _ ("whose code is purged"));
}

static char *
describe_idle_delivery (const Teller *self, UsEventId id)
{
  guint32 signal = us_world_find_delivered_signal (self->world, id);
  const UsSignal *delivered = us_world_get_signal (self->world, signal);
  g_autofree char *text = describe_signal (self, delivered);

  if (delivered->kind == US_SIGNAL_EXIT_STEP)
    return g_strdup (us_is_boolean (delivered->ref)
                         ? _ ("exit step: the name goes, links and monitors are told")
                     : us_is_atom (delivered->ref) ? _ ("exit step: links to it begin to fail")
                                                   : _ ("exit step: a table goes"));
  if (delivered->kind == US_SIGNAL_WATCH || delivered->kind == US_SIGNAL_JOIN)
    return g_steal_pointer (&text);
  return g_strdup_printf (self->is_plain ? _ ("no effect: %s") : _ ("ignored: %s"), text);
}

/* The last column of US_EVENT_KINDS. */
typedef enum
{
  TEXT_CALL,
  TEXT_SPAWN,
  TEXT_POSTING,
  TEXT_RECEIVE,
  TEXT_TIMEOUT,
  TEXT_EXIT,
  TEXT_EDIT,
  TEXT_LOAD,
  TEXT_LOOKUP,
  TEXT_OUTPUT,
  TEXT_FAULT,
  TEXT_TEST,
} TextForm;

#define AS_TEXT(kind, name, letter, shape, text) TEXT_##text,
static const TextForm texts[] = { US_EVENT_KINDS (AS_TEXT) };
#undef AS_TEXT

static char *
describe (const Teller *self, UsEventId id)
{
  UsWorld *world = self->world;
  const UsEvent *event = us_event_get (world, id);
  const UsLanguage *language = us_world_get_language (world);
  char *own_words;
  GString *out;

  g_assert (!us_event_is_dropped (event));
  if (language->describe_event != NULL
      && (own_words = language->describe_event (world, id)) != NULL)
    return own_words;
  if ((own_words = us_socket_describe_event (event)) != NULL)
    return own_words;
  if (event->kind == US_KIND_DELIVER && !(event->flags & US_EVENT_POSTS))
    return describe_idle_delivery (self, id);
  out = g_string_new (us_event_kind_name (event->kind));
  switch (texts[event->kind])
    {
    case TEXT_SPAWN:
      add_spawn (self, out, us_event_get_target (world, event));
      break;
    case TEXT_POSTING:
      add_content (self, out, id);
      add_destination (self, out, id);
      break;
    case TEXT_RECEIVE:
      add_content (self, out, id);
      if (us_world_get_sender (world, event->peer) != NULL)
        add_process (self, out, " ← ", us_world_get_sender (world, event->peer));
      break;
    case TEXT_TIMEOUT:
      add_message (out, event->value);
      g_string_append (out, " ms");
      break;
    case TEXT_EXIT:
      add_exit (out, event);
      break;
    case TEXT_EDIT:
      g_string_append_printf (out, " %s =", us_atom_name (us_tuple_get (event->detail, 1)));
      add_message (out, event->value);
      break;
    case TEXT_LOAD:
      add_load (out, event);
      break;
    case TEXT_LOOKUP:
      add_lookup (out, event);
      break;
    case TEXT_TEST:
      add_test (out, event);
      break;
    case TEXT_OUTPUT:
      add_output (out, us_output_get_text (event->detail));
      break;
    case TEXT_FAULT:
      g_string_append (out, ": ");
      us_fault_append (out, world, event->value);
      break;
    case TEXT_CALL:
      if ((event->flags & US_EVENT_DETAILED) && us_is_tuple (event->detail))
        add_call (out, event);
    }
  return us_phrase_finish (out);
}

static char *
describe_as (UsWorld *world, UsEventId id, gboolean is_plain)
{
  UsWorld *before = us_phrase_use_world (is_plain ? NULL : world);
  char *text = describe (&(Teller){ world, is_plain }, id);

  us_phrase_use_world (before);
  return text;
}

char *
us_event_describe (UsWorld *world, UsEventId id)
{
  return describe_as (world, id, FALSE);
}

char *
us_event_describe_plainly (UsWorld *world, UsEventId id)
{
  return describe_as (world, id, TRUE);
}

const char *
us_message_name_request (UsTerm message)
{
  UsTerm tag =
      us_is_tuple (message) && us_tuple_size (message) > 1 ? us_tuple_get (message, 0) : US_NIL;

  if (us_is_tuple_of (message, 3) && us_is_tuple_of (us_tuple_get (message, 1), 2)
      && us_is_pid (us_tuple_get (us_tuple_get (message, 1), 0))
      && (tag == US_ATOM ("system") || tag == US_ATOM ("$gen_sync_event")
          || tag == US_ATOM ("$gen_sync_all_state_event")))
    return "call";
  if (us_is_tuple_of (message, 2)
      && (tag == US_ATOM ("$gen_cast") || tag == US_ATOM ("$gen_event")
          || tag == US_ATOM ("$gen_all_state_event")))
    return "cast";
  return us_is_record (message, US_ATOM ("$gen_call"), 3) ? "call" : NULL;
}

static gboolean
is_reply_to_alias (UsTerm message)
{
  UsTerm tag = us_is_tuple_of (message, 2) ? us_tuple_get (message, 0) : US_NIL;

  return us_is_cons (tag) && us_head (tag) == US_ATOM ("alias") && us_is_reference (us_tail (tag));
}

const char *
us_message_unwrap (UsTerm *message)
{
  const char *word = is_reply_to_alias (*message) ? "reply" : us_message_name_request (*message);

  if (word != NULL)
    *message = us_tuple_get (*message, us_tuple_size (*message) - 1);
  return word != NULL ? word : us_socket_unwrap (message);
}

/* A reply is also known by where it is sent, as its tag may be any term. */
const char *
us_event_unwrap (UsWorld *world, UsEventId id, UsTerm *message)
{
  const UsEvent *event = us_event_get (world, id);
  UsEventId posting = (event->flags & US_EVENT_TAKES) ? event->peer : id;
  UsEventId send = event->kind == US_KIND_SEND ? id : us_world_get_sending (world, posting);
  const UsSite *site =
      send != US_NO_EVENT ? us_event_get_site (world, us_event_get (world, send)) : NULL;

  *message = event->value;
  if (us_task_read_order (*message) != US_NONE)
    {
      *message = us_task_read_order (*message);
      return "task";
    }
  if (site != NULL && site->function->module->name == US_ATOM ("proc_lib")
      && us_is_record (*message, US_ATOM ("ack"), 3))
    {
      *message = us_tuple_get (*message, 2);
      return "ack";
    }
  if (site == NULL
      || (site->function->module->name != US_ATOM ("gen")
          && site->function->module->name != US_TASK_MODULE)
      || site->function->name != US_ATOM ("reply") || !us_is_tuple_of (*message, 2))
    return us_message_unwrap (message);
  *message = us_tuple_get (*message, 1);
  return "reply";
}

char *
us_event_describe_message (UsWorld *world, UsEventId id, gsize limit)
{
  UsWorld *before = us_phrase_use_world (world);
  UsTerm message;
  const char *word = us_event_unwrap (world, id, &message);
  g_autofree char *text = us_phrase_term (message, limit);

  us_phrase_use_world (before);
  return word != NULL ? g_strjoin (" ", word, text, NULL) : g_steal_pointer (&text);
}

char *
us_event_name_action (UsWorld *world, UsEventId id)
{
  const UsEvent *event = us_event_get (world, id);
  GString *out = g_string_new (us_event_kind_name (event->kind));
  UsTerm name = us_event_get_name (world, id);

  g_assert (!us_event_is_dropped (event));
  if (us_event_has_message (event))
    add_number (out, " ", event->number);
  else if (event->kind == US_KIND_SPAWN)
    add_number (out, " ", us_event_get_target (world, event)->number);
  else if (event->kind == US_KIND_EXIT)
    add_number (out, " ", us_event_get_process (world, event)->number);
  else if (name != US_NONE)
    add_message (out, name);
  else
    g_string_append_printf (out, " #%u", id);
  return us_phrase_finish (out);
}

typedef struct
{
  const UsIds *undone;
  UsEventId other;
  UsCause cause;
} Blame;

/* That an event follows another in its process tells the least, so any other cause is preferred. */
static void
note_cause (UsEventId other, UsCause cause, const UsCell *cell, gpointer data)
{
  Blame *blame = data;

  if (!us_ids_contains (blame->undone, other))
    return;
  if (blame->other == US_NO_EVENT || blame->cause == US_CAUSE_ORDER || cause == US_CAUSE_MESSAGE)
    *blame = (Blame){ blame->undone, other, cause };
}

char *
us_event_explain_undo (UsWorld *world, UsEventId id, const UsIds *undone)
{
  Blame blame = { undone, US_NO_EVENT };
  g_autofree char *who = NULL;
  const UsProcess *process;

  us_history_foreach_new_cause (us_world_get_history (world), id, note_cause, &blame);
  if (blame.other == US_NO_EVENT)
    return g_strdup (_ ("asked for"));
  process = us_event_get_process (world, us_event_get (world, blame.other));
  who = process != NULL ? us_process_label (world, process) : g_strdup (_ ("a timer"));
  if (us_event_get (world, blame.other)->kind == US_KIND_FAULT
      || (process != NULL && us_process_get_fault (world, process) != US_NO_EVENT))
    return g_strdup (_ ("followed from the fault"));
  switch (blame.cause)
    {
    case US_CAUSE_MESSAGE:
      return g_strdup (_ ("its message is unsent"));
    case US_CAUSE_ORDER:
      return g_strdup_printf (_ ("came later in %s"), who);
    case US_CAUSE_SPAWN:
      return g_strdup_printf (_ ("%s no longer spawns it"), who);
    case US_CAUSE_CELL:
      return g_strdup_printf (_ ("used shared state after %s"), who);
    default:
      return g_strdup_printf (_ ("was caused by %s"), who);
    }
}

char *
us_signal_describe (UsWorld *world, const UsSignal *signal)
{
  return describe_signal (&(Teller){ world }, signal);
}
