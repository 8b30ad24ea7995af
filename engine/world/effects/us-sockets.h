/* TCP and UDP sockets between the program's own processes. All nodes are on one machine, which has
 * only its loopback addresses. unsend_patch_prim_inet.erl puts OTP's modules on top. */
#pragma once
#include "us-ports.h"

void us_sockets_install (UsCode *code);

/* For us-ports.c */

/* Returns: whom us_socket_take_message() has something for, or US_NONE. */
UsTerm us_socket_find_addressee (const UsPort *port);

/* Returns: (transfer full): the message, having set the action's target; or US_NONE. */
UsTerm us_socket_take_message (const UsPort *port);

void us_socket_command (const UsPort *port, UsTerm bytes);
void us_socket_close (const UsPort *port);
