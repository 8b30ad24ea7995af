#pragma once
#include <glib.h>

/* Why input could not be used, or a request not met. An Erlang exception is not an error: it is a
 * step. A message with a place starts with "file:line:column: " or "file:line: ". */
#define US_ERROR (us_error_quark ())

typedef enum
{
  US_ERROR_SYNTAX,      /* a source, log or saved file is malformed */
  US_ERROR_NOT_FOUND,   /* a file, a module's source or OTP is missing */
  US_ERROR_UNSUPPORTED, /* the program needs something that Unsend does not do */
  US_ERROR_MISMATCH,    /* a log or recording does not fit the program */
  US_ERROR_LIMIT,       /* past one of the stated limits */
  US_ERROR_REFUSED,     /* a command cannot be done here; nothing changed */
  US_ERROR_MEMORY,      /* past the memory budget */
} UsError;

GQuark us_error_quark (void);
