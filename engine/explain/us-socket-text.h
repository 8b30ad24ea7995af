#pragma once
#include "us-world.h"

/* The events of sockets and other ports, in the words of the calls that a program makes. */

/* Returns: (transfer full): NULL for any other event. */
char *us_socket_describe_event (const UsEvent *event);

/* For the message that ends the wait of a recv or an accept.
 * Returns: the name of that call, with its result in @message; else NULL. */
const char *us_socket_unwrap (UsTerm *message);

/* Whether @event is only a part of opening a socket, of asking about one, or of waiting for one. */
gboolean us_socket_is_chore (UsWorld *world, const UsEvent *event);
