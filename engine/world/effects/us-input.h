#pragma once
#include "us-action.h"

/* What a program learns from outside: the environment, and which code is there. Each call is
 * an input event that keeps its result, so that going back and forward never reads twice. */

void us_loaded_install (UsCode *code);
void us_atoms_install (UsCode *code);
void us_environment_install (UsCode *code);
void us_modules_install (UsCode *code);
