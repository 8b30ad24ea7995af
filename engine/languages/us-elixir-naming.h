#pragma once
#include "us-machine.h"

/* Functions, frames and steps in Elixir's words, for its UsLanguage. */

char *us_elixir_describe_function (const UsFunction *function);
char *us_elixir_describe_frame (const UsFrame *frame);
char *us_elixir_describe_next (const UsMachine *machine);
