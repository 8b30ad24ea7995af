#pragma once

#include <adwaita.h>

/* The empty window: the lessons, the examples, and what was opened lately. */
#define US_TYPE_WELCOME (us_welcome_get_type ())
G_DECLARE_FINAL_TYPE (UsWelcome, us_welcome, US, WELCOME, AdwBin)

/* Returns: (transfer full): the "open" menu, with the same choices. */
GMenuModel *us_welcome_build_menu (void);
