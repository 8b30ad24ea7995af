#pragma once
#include "us-action.h"

/* Shared memory other than ETS, with a cell for each key. The world's tables that hold it:
 *   {persistent_term, Node}   Key: Value
 *   {atomics, Ref}            Index: its value unless 0; and size: {Size, Signed} */

void us_persistent_term_install (UsCode *code);
void us_atomics_install (UsCode *code);
