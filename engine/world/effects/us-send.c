#include "us-effects.h"
#include "us-list.h"
#include "us-mailbox.h"
#include "us-nodes.h"
#include "us-ports.h"
#include "us-services.h"

static void
address_alias (UsAction *self, UsTerm alias, UsTerm message)
{
  UsTerm creator = us_reference (alias)->creator;
  UsProcess *owner = us_is_pid (creator) ? us_world_find_pid (self->world, creator) : NULL;

  us_action_post (self, owner);
  self->posts = FALSE;
  if (owner != NULL && us_action_connect_to (self, owner))
    us_action_signal (
        self, self->process, owner,
        (UsSignal){ US_SIGNAL_ALIAS, .ref = us_term_ref (alias), .value = us_term_ref (message) });
}

static gboolean
is_name_on_node (UsTerm term)
{
  return us_is_tuple_of (term, 2) && us_is_atom (us_tuple_get (term, 0))
         && us_is_atom (us_tuple_get (term, 1));
}

gboolean
us_action_address (UsAction *self, UsNode *node, UsTerm destination, UsTerm message)
{
  UsTerm pid = destination;

  if (us_is_reference (destination))
    {
      address_alias (self, destination, message);
      return TRUE;
    }
  if (us_action_takes_port (self, destination))
    {
      us_action_send_to_port (self, destination, message);
      us_action_post (self, NULL);
      return TRUE;
    }
  if (is_name_on_node (destination))
    pid = us_action_look_up_remote_name (self, us_tuple_get (destination, 1),
                                         us_tuple_get (destination, 0));
  else
    {
      if (us_is_atom (destination))
        pid = us_action_look_up_name (self, node, destination);
      if (!us_is_pid (pid))
        return FALSE;
    }
  us_action_post (self, pid != US_NONE ? us_world_find_pid (self->world, pid) : NULL);
  if (!us_action_connect_to (self, self->target))
    self->posts = FALSE;
  return TRUE;
}

/* A message is held only behind the signals of earlier events. So a connection that anyone is told
 * of, or that joins two clusters, is a piece of its own, after which the send is worked out again.
 */
static UsTerm
only_connect (UsAction *action)
{
  action->kind = US_KIND_INSPECT;
  action->flags |= US_EVENT_STEPLESS;
  action->detail =
      US_TUPLE (US_ATOM ("unsend"), US_ATOM ("connect_node"), action->target->node->name);
  action->is_message = action->posts = FALSE;
  return US_TRUE;
}

/* The event's value is the message, whatever the call answers. */
static UsTerm
send_message (UsAction *action, const UsTerm *args)
{
  UsEventFlags flags;

  if ((us_is_pid (args[0]) || is_name_on_node (args[0]))
      && us_action_send_late (action, args[0], args[1]))
    return us_term_ref (args[1]);
  flags = action->flags;
  if (!us_action_address (action, action->process->node, args[0], args[1]))
    return us_action_badarg (action);
  if (action->posts && !us_action_is_outside (action)
      && (action->signals->len > 0 || action->flags != flags))
    return only_connect (action);
  return us_term_ref (args[1]);
}

/* Returns: the node of a pid, an alias or {Name, Node}; else US_NONE. */
static UsTerm
get_node (UsTerm destination)
{
  if (us_is_reference (destination))
    destination = us_reference (destination)->creator;
  if (us_is_pid (destination))
    return us_pid_node (destination);
  return is_name_on_node (destination) ? us_tuple_get (destination, 1) : US_NONE;
}

/* A call relies on its monitor to connect, and one on such a process does not. */
static gboolean
is_out_of_band (UsAction *action, UsTerm destination)
{
  UsProcess *target =
      us_is_pid (destination) ? us_world_find_pid (action->world, destination) : NULL;

  return target != NULL && us_action_is_out_of_band (action, target);
}

static UsTerm
send_without_connecting (UsAction *action, const UsTerm *args)
{
  UsTerm node = get_node (args[0]);

  if (is_name_on_node (args[0]))
    us_action_set_up_process (action, us_tuple_get (args[0], 0));
  if (node != US_NONE && !us_action_is_connected (action, node)
      && !is_out_of_band (action, args[0]))
    {
      us_action_set_kind (action, US_KIND_INSPECT);
      return US_ATOM ("noconnect");
    }
  return send_message (action, args);
}

static UsTerm
send_with_options (UsAction *action, const UsTerm *args)
{
  gboolean may_connect = TRUE;

  if (us_list_length (args[2]) < 0)
    return us_action_badarg (action);
  US_FOR_EACH (option, args[2])
    if (option == US_ATOM ("noconnect"))
      may_connect = us_action_has_one_life (action);
    else if (option != US_ATOM ("nosuspend")
             && (option != US_ATOM ("priority") || us_otp_release < 28))
      return us_action_badarg (action);
  return may_connect ? send_message (action, args) : send_without_connecting (action, args);
}

static UsTerm
wake (UsAction *action, const UsTerm *args)
{
  UsEventId message = us_world_find_first_message (action->world, action->process);

  if (!us_can_hibernate (action->bif, args))
    return us_action_badarg (action);
  if (message != US_NO_EVENT)
    us_ids_append (&action->causes, message);
  return US_ATOM ("ok");
}

static const UsBif bifs[] = {
  { "erlang", "!", 2, .effect = US_EFFECT (SEND, send_message) },
  { "erlang", "send", 2, .effect = US_EFFECT (SEND, send_message) },
  { "erlang", "send", 3, .effect = US_EFFECT (SEND, send_with_options) },
  { "erlang", "hibernate", 0, .effect = US_EFFECT (WAKE, wake) },
  { "erlang", "hibernate", 3, .effect = US_EFFECT (WAKE, wake) },
};

void
us_send_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
