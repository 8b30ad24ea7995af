#pragma once
#include <json-glib/json-glib.h>

/* The engine's replies, written for people at a terminal. */

/* Returns: (transfer full): a reply as lines for people: its sentences, a table for each list, and
 *   a "name: value" line for each other field but the program's `output`. It needs no knowledge
 *   of the command. */
char *us_prose_from_reply (JsonObject *reply);

/* Returns: (transfer full): where a move has left its process, given the reply to `show code`. */
char *us_prose_from_position (JsonObject *move, const char *who, JsonObject *code);
