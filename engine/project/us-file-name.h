#pragma once
#include <glib.h>

/* Questions about the text of a path. Nothing here looks at the disk. */

/* Whether @path ends in @suffix, such as ".unsend", in upper or lower case. */
gboolean us_path_has_suffix (const char *path, const char *suffix);

/* Whether @path ends in .ex or .exs. */
gboolean us_path_is_elixir (const char *path);

/* Both are absolute and canonical.
 * Returns: (nullable): what follows @folder and its slash in @path; "" if the two are the same. */
const char *us_path_skip_folder (const char *path, const char *folder);
