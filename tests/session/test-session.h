#pragma once
#include "us-dispatch.h"

/* Each adds its tests. They run in the folder tests/session. */
void add_script_tests (void);
void add_breakpoint_tests (void);
void add_monkey_tests (void);
void add_engine_tests (void);

/* A session that is paused once it has asked *@patience times whether it is.
 * @patience: (nullable): never, if NULL or negative */
UsSession *create_session (int *patience);

char *format_reply (JsonObject *reply);
