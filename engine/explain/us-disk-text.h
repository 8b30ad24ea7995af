#pragma once
#include "us-world.h"

/* Calls on the disk in the words of module file: with paths as strings, an open file by the name
 * that it was opened by, and no more of a #file_info{} than its type and size. */

gboolean us_event_is_disk_call (const UsEvent *event);

/* Appends a text such as file:write("log", <<"one">>). */
void us_disk_call_add_text (GString *out, const UsEvent *event);

/* Returns: (transfer none): the bytes that @event was to write, or US_NONE. */
UsTerm us_disk_call_get_bytes (const UsEvent *event);
