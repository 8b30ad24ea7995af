#pragma once
#include "us-world.h"

/* Writes all that @world knows, past and future, as a log in CauDEr's format 2. @folder is made if
 * need be; if it holds a log already, that is replaced. A run that the format cannot tell is
 * refused, with the first event that does not fit, and nothing is written.
 * @call: the entry call, as typed */
gboolean us_cauder_log_export (UsWorld *world, const char *call, const char *folder,
                               GError **error);
