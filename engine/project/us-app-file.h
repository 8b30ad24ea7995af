/* An application's resource file, as a build would write it. */
#pragma once
#include "us-package.h"
#include "us-proplist.h"

/* Returns: (transfer full) (nullable): the path of the first file in @folder that ends in @suffix.
 */
char *us_application_find_file (UsFiles *files, const char *folder, const char *suffix);

/* Returns: (transfer full): the terms in the file at @path, or US_NONE. */
UsTerm us_consult (UsFiles *files, const char *path, GError **error);

/* Returns: (transfer none): the one {application, Name, Keys} in @terms, from @path; or US_NONE. */
UsTerm us_application_check (UsTerm terms, const char *path, GError **error);

/* Makes @package the application that @terms describe, and names it after @path.
 * @terms: from @path; or US_NONE, with the reason in @fault. Loading the application then fails.
 * Returns: whether it has keys. */
gboolean us_package_set_application (UsPackage *package, const char *path, UsTerm terms,
                                     const GError *fault);

/* The same, with the terms in the file. */
gboolean us_package_read_application (UsPackage *package, UsFiles *files, const char *path);

/* These need a package whose application has keys. */

/* Returns: (transfer none): the value, or US_NONE. */
UsTerm us_package_get_key (const UsPackage *package, const char *key);

/* @value: (transfer full) */
void us_package_set_key (UsPackage *package, UsTerm key, UsTerm value);

/* Sets `modules` to those of its sources, and those in its ebin/. */
void us_package_fill_modules (UsPackage *package, UsFiles *files);
