#pragma once
#include "us-machine.h"

/* Functions, frames and steps in Elixir's words, for its UsLanguage. */

/* The function that holds a script's own code. Its module is named after the file. */
#define US_ELIXIR_SCRIPT US_ATOM ("__FILE__")

char *us_elixir_describe_function (const UsFunction *function);
char *us_elixir_describe_frame (const UsFrame *frame);
char *us_elixir_describe_next (const UsMachine *machine);
