#pragma once
#include <json-glib/json-glib.h>

/* The names of tests: Unit:Part/Part/…, of which each also stands for those below it. */

/* Whether --test has an Elixir file in place of a name, perhaps with :LINE. */
gboolean us_test_name_is_file (const char *name);

/* Returns: (transfer full): @names, with each such file replaced by those of its tests among @rows
 *   that it chooses. One that has none stays. */
GStrv us_test_names_expand (char **names, JsonArray *rows);

/* Returns: (transfer full): the module or suite in a test's name. */
char *us_test_name_get_unit (const char *name);

/* Whether @name is @above, or one of the names that it stands for. */
gboolean us_test_name_is_below (const char *name, const char *above);

/* Whether @name chooses the listed test @row, or something that it may yield. */
gboolean us_test_name_chooses (const char *name, JsonObject *row);

/* Refuses @name unless it chooses one of @rows. */
gboolean us_test_name_check (const char *name, JsonArray *rows, GError **error);

/* Refuses @name, and suggests the most similar of @known (element-type utf8). Returns: FALSE */
gboolean us_refuse_test_name (const char *name, const GPtrArray *known, GError **error);
