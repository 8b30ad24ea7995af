#pragma once
#include "us-term.h"

/* Adds a test that must leave no term alive. It gets a generator with a fixed seed. */
void add_test (const char *path, void (*test) (GRand *random));

void add_bits_tests (void);
void add_external_tests (void);
void add_map_tests (void);
void add_number_tests (void);
void add_print_tests (void);
void add_size_tests (void);

/* Returns: a term of any type but a closure. */
UsTerm sample_term (GRand *random, guint depth);

/* Consumes @term, and compares its exact text. */
void assert_prints (UsTerm term, const char *expected);
