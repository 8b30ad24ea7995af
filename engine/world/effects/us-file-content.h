#pragma once
#include "us-bits.h"

/* The bytes of one version of a file, as an immutable term. Versions share what they have in
 * common, so a write costs its own size and a logarithm, and a hole costs nothing.
 *
 * A content may begin with the bytes of a real file. It does not hold those: a reader brings them,
 * so that a file which is only appended to is never read. */

/* Returns: (transfer full): that of a real file of @real_size bytes, which may be 0. */
UsTerm us_file_content_new (gint64 real_size);

gint64 us_file_content_get_size (UsTerm content);

/* From this offset on, reading needs no real bytes. */
gint64 us_file_content_get_real_size (UsTerm content);

/* The range lies inside. @real: a binary, or US_NONE if the range needs none of it.
 * Returns: (transfer full): a binary, or US_NONE if none can be that large. */
UsTerm us_file_content_read (UsTerm content, UsTerm real, gint64 offset, gint64 size);

/* Each returns (transfer full) a new version. Any gap reads as zeroes. */
UsTerm us_file_content_write (UsTerm content, gint64 offset, UsTerm bytes);
UsTerm us_file_content_resize (UsTerm content, gint64 size);
