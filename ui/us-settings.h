#pragma once

#include <gio/gio.h>

/* Returns: (transfer none): the application's settings. Main thread only. */
GSettings *us_settings_get (void);
