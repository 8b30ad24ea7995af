#pragma once
#include "us-code.h"

/* The BIFs that need no world. us_code_new() adds both kinds. */

/* Those whose result follows from their arguments. */
void us_bifs_add_pure (UsCode *code);

/* Returns: the one of those that has the module, name and arity of @bif, or NULL. */
UsBifFunc us_bifs_find_pure (const UsBif *bif);

/* Those that use the calling process. */
void us_bifs_add_local (UsCode *code);
