#pragma once
#include "us-code.h"

/* The state of a native context as a term, so that a cell or a checkpoint can hold it.
 *
 * A journal is the name of a UsNative, or {Operation, Journal}. The real contexts of the journals
 * used last are cached, so going on costs only the new operation. After a rollback the context is
 * made again from the journal, once. */

/* @code: owns the cache
 * Returns: (transfer full): {Answer, Journal}; US_NONE if @journal is none, or as us-native.h has
 * it. */
UsTerm us_journal_advance (UsCode *code, UsTerm journal, UsTerm operation);
