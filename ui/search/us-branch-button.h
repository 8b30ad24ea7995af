#pragma once

#include "us-debugger.h"

#include <adwaita.h>

/* Names the open branch, and lists all to switch to, compare or delete. Hidden while there is one.
 */
#define US_TYPE_BRANCH_BUTTON (us_branch_button_get_type ())
G_DECLARE_FINAL_TYPE (UsBranchButton, us_branch_button, US, BRANCH_BUTTON, AdwBin)

void us_branch_button_attach (UsBranchButton *self, UsDebugger *debugger);
void us_branch_button_open (UsBranchButton *self);
