#include "us-wait-text.h"

#include "us-event-text.h"
#include "us-events.h"
#include "us-labels.h"
#include "us-phrase.h"

#include <glib/gi18n-lib.h>

#define MAX_NAMED 3
#define MAX_LINKS 8
#define MAX_MESSAGE 60

static char *
name_other (UsWorld *world, guint32 index)
{
  const UsProcess *process = us_world_get_process (world, index);
  g_autofree char *label = us_process_label (world, process);

  return us_process_has_exited (process) ? g_strdup_printf (_ ("%s (which has exited)"), label)
                                         : g_steal_pointer (&label);
}

static char *
name_others (UsWorld *world, const UsWait *wait)
{
  guint32 n_more = wait->others.length - MIN (wait->others.length, MAX_NAMED);
  GString *out = g_string_new (NULL);

  for (guint32 i = 0; i < wait->others.length - n_more; i++)
    {
      g_autofree char *name = name_other (world, wait->others.items[i]);

      g_string_append_printf (out, "%s%s", i > 0 ? ", " : "", name);
    }
  if (n_more > 0)
    g_string_append_printf (out, ngettext (" and %'u other", " and %'u others", n_more), n_more);
  return g_string_free (out, FALSE);
}

static void
add_stray (GString *out, UsWorld *world, UsEventId id)
{
  const UsEvent *send = us_event_get (world, id);
  const UsProcess *target = us_event_get_target (world, send);
  g_autofree char *message = us_event_describe_message (world, id, MAX_MESSAGE);
  g_autofree char *sender = us_process_label (world, us_event_get_process (world, send));
  g_autofree char *receiver =
      target != NULL ? us_process_label (world, target) : g_strdup (_ ("nobody"));

  g_string_append_c (out, ' ');
  if (target == us_event_get_process (world, send))
    g_string_append_printf (out, _ ("%s would match, but %s sent it to itself."), message, sender);
  else
    g_string_append_printf (out, _ ("%s would match, but %s sent it to %s."), message, sender,
                            receiver);
}

static char *
describe_call (UsWorld *world, const UsWait *wait, const char *who)
{
  UsTerm request = us_event_get (world, wait->request)->value;
  g_autofree char *server =
      wait->others.length > 0
          ? us_process_label (world, us_world_get_process (world, wait->others.items[0]))
          : g_strdup (_ ("nobody"));
  g_autofree char *text = NULL;

  us_message_unwrap (&request);
  text = us_phrase_term (request, MAX_MESSAGE);
  return g_strdup_printf (_ ("%s waits for %s to answer the call %s."), who, server, text);
}

static char *
describe_socket_call (UsWorld *world, const UsWait *wait, const char *who)
{
  const UsEvent *call = us_event_get (world, wait->request);
  g_autofree char *socket = us_phrase_term (us_event_get_argument (call, 0), MAX_MESSAGE);
  g_autofree char *peer = wait->others.length > 0 ? name_others (world, wait) : g_strdup (socket);

  if (us_tuple_get (call->detail, 1) == US_ATOM ("accept"))
    return g_strdup_printf (_ ("%s waits for a connection to %s."), who, socket);
  return g_strdup_printf (call->kind == US_KIND_TRANSMIT
                              ? _ ("%s waits for %s to read what it has sent.")
                              : _ ("%s waits for data from %s."),
                          who, peer);
}

static char *
describe_kind (UsWorld *world, const UsWait *wait)
{
  g_autofree char *who = us_process_label (world, wait->process);
  g_autofree char *text = NULL;

  switch (wait->kind)
    {
    case US_WAIT_CALL:
      return describe_call (world, wait, who);
    case US_WAIT_NAMED:
      text = name_others (world, wait);
      return g_strdup_printf (_ ("%s waits for %s."), who, text);
    case US_WAIT_ANSWER:
      text = name_others (world, wait);
      return g_strdup_printf (_ ("%s waits to hear from %s."), who, text);
    case US_WAIT_SOCKET:
      return describe_socket_call (world, wait, who);
    case US_WAIT_RESUME:
      text = name_others (world, wait);
      return g_strdup_printf (_ ("%s is suspended by %s."), who, text);
    case US_WAIT_ANYBODY:
      return g_strdup_printf (_ ("%s waits for a message."), who);
    default:
      if (wait->request == US_NO_EVENT)
        return g_strdup_printf (_ ("%s has done nothing yet."), who);
      text = us_event_describe (world, wait->request);
      return g_strdup_printf (_ ("%s has done nothing since “%s”."), who, text);
    }
}

char *
us_wait_describe (UsWorld *world, const UsWait *wait)
{
  g_autofree char *text = describe_kind (world, wait);
  GString *out = g_string_new (text);

  for (guint32 i = 0; i < wait->strays.length; i++)
    add_stray (out, world, wait->strays.items[i]);
  return g_string_free (out, FALSE);
}

static void
add_cycle (GString *out, UsWorld *world, const UsWaits *waits, const GArray *cycle)
{
  g_autoptr (GString) chain = g_string_new (NULL);
  g_autofree char *first = NULL;

  for (guint i = 0; i <= MIN (cycle->len, MAX_LINKS); i++)
    {
      guint32 position = g_array_index (cycle, guint32, i % cycle->len);
      char *label =
          us_process_label (world, g_array_index (waits->waits, UsWait, position).process);

      if (i == 0)
        first = g_strdup (label);
      else if (i == 1)
        g_string_append (chain, label);
      else
        /* Translators: the next link of a chain: "stock waits for billing, which waits for stock".
         */
        g_string_append_printf (chain, _ (", which waits for %s"), label);
      g_free (label);
    }
  if (cycle->len > MAX_LINKS)
    g_string_append_printf (out, _ ("A deadlock of %'u processes: %s waits for %s, and so on."),
                            cycle->len, first, chain->str);
  else
    g_string_append_printf (out, _ ("A deadlock: %s waits for %s."), first, chain->str);
}

static void
add_chain (GString *out, UsWorld *world, const UsWaits *waits, const UsWait *wait)
{
  for (guint i = 0; wait != NULL && i < MAX_NAMED; i++)
    {
      g_autofree char *text = us_wait_describe (world, wait);

      g_string_append_printf (out, "%s%s", i > 0 ? " " : "", text);
      wait = wait->others.length == 1 ? us_waits_get (waits, wait->others.items[0]) : NULL;
    }
}

char *
us_waits_describe (UsWorld *world, const UsWaits *waits)
{
  const UsWait *first = us_waits_get (waits, us_world_get_entry (world)->index);
  GString *out = g_string_new (NULL);

  if (waits->waits->len == 0)
    return g_string_free (g_string_append (out, _ ("No process waits for another.")), FALSE);
  if (first == NULL || waits->timeout != US_NO_EVENT)
    first = &g_array_index (waits->waits, UsWait, 0);
  if (waits->timeout != US_NO_EVENT)
    {
      g_autofree char *who = us_process_label (world, first->process);

      g_string_append_printf (out, _ ("A call of %s times out."), who);
      g_string_append_c (out, ' ');
    }
  if (waits->cycles->len > 0)
    add_cycle (out, world, waits, waits->cycles->pdata[0]);
  else
    add_chain (out, world, waits, first);
  return g_string_free (out, FALSE);
}
