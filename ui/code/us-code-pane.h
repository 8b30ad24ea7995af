#pragma once

#include "us-pane.h"

/* The selected process's source, with its next expression marked. It gives its window the "code."
 * actions, which act on the line of the cursor. */
#define US_TYPE_CODE_PANE (us_code_pane_get_type ())
G_DECLARE_FINAL_TYPE (UsCodePane, us_code_pane, US, CODE_PANE, UsPane)
