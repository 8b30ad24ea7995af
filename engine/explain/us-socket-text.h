#pragma once
#include "us-world.h"

/* The events of sockets and other ports, in the words of the calls that a program makes. */

/* Returns: (transfer full): NULL for any other event. */
char *us_socket_describe_event (const UsEvent *event);

/* For the message that ends the wait of a recv or an accept.
 * Returns: the name of that call, with its result in @message; else NULL. */
const char *us_socket_unwrap (UsTerm *message);

/* Whether @event is a recv, an accept or a send that has to wait. */
gboolean us_socket_begins_wait (const UsEvent *event);

/* Whether @event, if it is no chore, is what a call of a socket was made for. */
gboolean us_socket_ends_call (const UsEvent *event);

/* Whether @event is only a part of opening a socket, of asking about one, or of waiting for one. */
gboolean us_socket_is_chore (UsWorld *world, const UsEvent *event);
