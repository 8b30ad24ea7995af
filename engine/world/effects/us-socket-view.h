/* Sockets at the cut, for those who only look. */
#pragma once
#include "us-world-state.h"

/* Returns: (nullable): the owner of the other end of the connection of @socket. */
UsProcess *us_socket_find_peer (UsWorld *world, UsTerm socket);
