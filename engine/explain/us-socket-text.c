#include "us-socket-text.h"

#include "us-events.h"
#include "us-phrase.h"

#include <glib/gi18n-lib.h>

/* Returns: the name of the primitive that @event called, or US_NONE. */
static UsTerm
get_primitive (const UsEvent *event)
{
  if (event->kind == US_KIND_EXIT || !(event->flags & US_EVENT_DETAILED)
      || !us_is_tuple (event->detail) || us_tuple_size (event->detail) < 2)
    return US_NONE;
  return us_tuple_get (event->detail, 0) == US_ATOM ("unsend_socket")
                 || us_tuple_get (event->detail, 0) == US_ATOM ("unsend_port")
             ? us_tuple_get (event->detail, 1)
             : US_NONE;
}

static void
add_address (GString *out, UsTerm address)
{
  UsTerm ip = us_is_tuple_of (address, 2) ? us_tuple_get (address, 0) : US_NONE;

  if (!us_is_tuple_of (ip, 4))
    {
      us_phrase_add_term (out, address);
      return;
    }
  for (guint i = 0; i < 4; i++)
    {
      us_phrase_add_term (out, us_tuple_get (ip, i));
      g_string_append_c (out, i < 3 ? '.' : ':');
    }
  us_phrase_add_term (out, us_tuple_get (address, 1));
}

static void
add_arrow (GString *out, UsTerm subject, UsTerm destination)
{
  g_autofree char *text = us_phrase_term (subject, US_MESSAGE_LIMIT);

  g_string_append_printf (out, " %s → ", text);
  add_address (out, destination);
}

static void
add_call (GString *out, const UsEvent *event, UsTerm name)
{
  const UsTerm *args = us_tuple_items (event->detail) + 2;
  guint n_args = us_tuple_size (event->detail) - 2;
  gboolean is_socket = us_tuple_get (event->detail, 0) == US_ATOM ("unsend_socket");

  if (!is_socket && name == US_ATOM ("list"))
    g_string_append (out, "ports");
  else
    g_string_append_printf (out, is_socket ? "%s" : "port_%s", us_atom_name (name));
  if (name == US_ATOM ("send"))
    add_arrow (out, args[n_args - 1], args[n_args - 2]);
  else if (is_socket && (name == US_ATOM ("connect") || name == US_ATOM ("bind")))
    add_arrow (out, args[0], args[1]);
  else
    us_phrase_add_arguments (out, args, n_args);
  if (event->value == US_ATOM ("wait"))
    g_string_append_printf (out, ", %s", _ ("which waits for room"));
  else if (event->value != US_ATOM ("ok") && event->value != US_TRUE)
    {
      g_string_append (out, " = ");
      us_phrase_add_term (out, event->value);
    }
}

/* Returns: (nullable): a format for the port, of an event that the program would not know. */
static const char *
choose_words (const UsEvent *event, UsTerm name)
{
  if (name == US_ATOM ("read"))
    return _ ("look at %s");
  if (name == US_ATOM ("emit"))
    return _ ("%s gets its output");
  if (name == US_ATOM ("give_up") || name == US_ATOM ("stop_waiting"))
    return _ ("stop waiting for %s");
  if (event->value != US_ATOM ("wait") || event->kind != US_KIND_PORT)
    return NULL;
  return name == US_ATOM ("accept") ? _ ("wait for a connection to %s")
                                    : _ ("wait for data from %s");
}

char *
us_socket_describe_event (const UsEvent *event)
{
  UsTerm name = get_primitive (event);
  const char *words = name != US_NONE ? choose_words (event, name) : NULL;
  g_autofree char *text = NULL;
  GString *out;

  if (name == US_NONE)
    return NULL;
  out = g_string_new (NULL);
  if (words != NULL)
    {
      text = us_phrase_term (us_event_get_argument (event, 0), US_MESSAGE_LIMIT);
      g_string_printf (out, words, text);
    }
  else if (event->kind == US_KIND_RECV)
    {
      text = us_phrase_term (event->value, US_MESSAGE_LIMIT);
      g_string_printf (out, "%s %s ← ", us_atom_name (name), text);
      us_phrase_add_term (out, us_event_get_argument (event, 0));
    }
  else
    add_call (out, event, name);
  return us_phrase_finish (out);
}

const char *
us_socket_unwrap (UsTerm *message)
{
  UsTerm call =
      us_is_record (*message, US_ATOM ("inet_async"), 4) ? us_tuple_get (*message, 2) : US_NONE;

  if (call != US_ATOM ("accept") && call != US_ATOM ("recv"))
    return NULL;
  *message = us_tuple_get (*message, 3);
  return us_atom_name (call);
}

gboolean
us_socket_ends_call (const UsEvent *event)
{
  UsTerm message = event->value;

  return event->kind == US_KIND_TRANSMIT || event->kind == US_KIND_RECV
         || event->kind == US_KIND_PORT
         || (event->kind == US_KIND_RECEIVE && us_socket_unwrap (&message) != NULL);
}

static gboolean
reads_default_options (const UsEvent *event)
{
  UsTerm key = us_event_get_argument (event, 1);

  return us_is_record (key, US_ATOM ("env"), 3) && us_tuple_get (key, 1) == US_ATOM ("kernel")
         && us_is_atom (us_tuple_get (key, 2))
         && g_str_has_prefix (us_atom_name (us_tuple_get (key, 2)), "inet_default_");
}

gboolean
us_socket_begins_wait (const UsEvent *event)
{
  return event->value == US_ATOM ("wait") && get_primitive (event) != US_NONE;
}

static gboolean
follows_opening (UsWorld *world, const UsEvent *event)
{
  const UsIds *events = &us_event_get_process (world, event)->track.events;

  return event->position > 0
         && get_primitive (us_event_get (world, events->items[event->position - 1]))
                == US_ATOM ("open");
}

static gboolean
is_in_inet (UsWorld *world, const UsEvent *event)
{
  static const char *const modules[] = { "inet", "inet_db", "inet_gethost_native", NULL };
  const UsSite *site = us_event_get_site (world, event);
  const UsModule *module = site != NULL ? site->function->module : NULL;

  return module != NULL && module->library
         && g_strv_contains (modules, us_atom_name (module->name));
}

gboolean
us_socket_is_chore (UsWorld *world, const UsEvent *event)
{
  switch (event->kind)
    {
    case US_KIND_PORT:
      return event->value == US_ATOM ("wait")
             || (get_primitive (event) == US_ATOM ("setopts") && follows_opening (world, event));
    case US_KIND_READ:
    case US_KIND_WRITE:
    case US_KIND_TIMEOUT:
    case US_KIND_TIMER:
    case US_KIND_CANCEL:
    case US_KIND_UNLINK:
      return get_primitive (event) != US_NONE || reads_default_options (event)
             || is_in_inet (world, event);
    default:
      return FALSE;
    }
}
