#pragma once

#include "us-debugger.h"

/* Watches the open program's sources. The signal "edited" has the name of one that has changed. */
#define US_TYPE_SOURCE_WATCH (us_source_watch_get_type ())
G_DECLARE_FINAL_TYPE (UsSourceWatch, us_source_watch, US, SOURCE_WATCH, GObject)

UsSourceWatch *us_source_watch_new (UsDebugger *debugger);
