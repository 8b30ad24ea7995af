/* What can be told of a process from what it was started with. */
#pragma once
#include "us-world.h"

typedef struct
{
  UsTerm registered; /* borrowed: the name that its behaviour registers; or US_NONE */
  UsTerm module;     /* its callback module; or US_NONE */
  gboolean is_supervisor;
} UsBehaviour;

UsBehaviour us_process_get_behaviour (const UsProcess *process);

/* Returns: (transfer full): the first function of the user's that it calls, without an arity. */
char *us_process_name_function (UsCode *code, const UsProcess *process);

/* The same for @start, a fun or {Module, Function, Args}. */
char *us_start_name_function (UsCode *code, UsTerm start);

/* Elixir's tasks run in this module. One that is awaited learns what to do from a message. */
#define US_TASK_MODULE US_ATOM ("Elixir.Task.Supervised")
gboolean us_process_awaits_order (const UsProcess *process);

/* Returns: (transfer none): the {Module, Function, Args} in such a message, else US_NONE. */
UsTerm us_task_read_order (UsTerm message);
