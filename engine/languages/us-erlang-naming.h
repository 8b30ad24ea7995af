#pragma once
#include "us-machine.h"

/* Functions, frames and steps in Erlang's words, for its UsLanguage. */

#define US_ERLANG_FUNCTION_SYNTAX "^'?([^:']+)'?:'?(.+?)'?(?:/([0-9]{1,3}))?$"

char *us_erlang_describe_function (const UsFunction *function);
char *us_erlang_describe_frame (const UsFrame *frame);
char *us_erlang_describe_next (const UsMachine *machine);
