#pragma once
#include "us-code.h"

/* The BIFs that need no world. us_code_new() adds both kinds. */

/* Those whose result follows from their arguments. */
void us_bifs_add_pure (UsCode *code);

/* Those that use the calling process. */
void us_bifs_add_local (UsCode *code);
