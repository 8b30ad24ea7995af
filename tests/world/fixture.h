#pragma once
#include "us-program.h"

/* Opens a file of tests/world/programs. */
UsProgram *open_program (const char *name);

/* Returns: (transfer full): a new world, before the first step of @call. */
G_GNUC_PRINTF (2, 3) UsWorld *start_world (UsProgram *program, const char *call, ...);

/* What a test searches. */
typedef struct
{
  UsProgram *program;
  const char *call;
} Subject;

/* The start function of a search. @data: a Subject */
UsWorld *start_subject (gpointer data, GError **error);

/* Follows the future and then the scheduler, for at most @steps new steps. */
void run_world (UsWorld *world, guint64 steps);

/* How many seeds a property test tries: @quick, or as many as UNSEND_SEEDS says. */
guint count_seeds (guint quick);

/* For sets of strings. */
void assert_subset (GHashTable *part, GHashTable *whole, const char *complaint);

void add_causality_tests (void);
void add_search_tests (void);
void add_stall_tests (void);
void add_variant_tests (void);
void add_fault_tests (void);
void add_transition_tests (void);
