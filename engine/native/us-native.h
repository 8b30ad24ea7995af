#pragma once
#include "us-bits.h"

/* The C libraries under OTP's zlib and crypto. Each kind of context takes operations, tuples such
 * as {update, Data}, and answers with terms. resources/erlang/unsend_native.erl lists them.
 *
 * An answer follows from the operations so far, which is what lets us-journal.h undo a context. */
typedef struct
{
  const char *name;

  /* A letter for each argument: b binary, i integer that fits an int, a atom, t any term. */
  const char *signature;

  /* Borrows @args. Returns: (transfer full): US_NONE only if us_meter refused the memory. */
  UsTerm (*func) (gpointer context, const UsTerm *args);
} UsOperation;

typedef struct
{
  const char *name;
  gsize size; /* of a context, which starts as zeros */
  const UsOperation *operations;
  gsize n_operations;
  void (*clear) (gpointer context);
  void (*copy) (gpointer blank, gconstpointer context); /* nullable */
} UsNative;

extern const UsNative us_zlib_native;
extern const UsNative us_digest_native;
extern const UsNative us_mac_native;
extern const UsNative us_cipher_native;
extern const UsNative us_key_native;

/* @name: any term. Returns: (nullable) */
const UsNative *us_native_find (UsTerm name);

void us_native_free (const UsNative *self, gpointer context);

/* Returns: (transfer full): the answer, which is {error, badarg} if @operation is none of
 * @operations; or US_NONE, as their functions do. */
UsTerm us_operations_apply (const UsOperation *operations, gsize n_operations, gpointer context,
                            UsTerm operation);

static inline UsTerm
us_native_apply (const UsNative *self, gpointer context, UsTerm operation)
{
  return us_operations_apply (self->operations, self->n_operations, context, operation);
}

/* Returns: (transfer full): {error, @reason}, for an atom. */
static inline UsTerm
us_native_error (UsTerm reason)
{
  return US_TUPLE (US_ATOM ("error"), reason);
}

static inline UsTerm
us_native_ok_if (gboolean succeeded)
{
  return succeeded ? US_ATOM ("ok") : us_native_error (US_ATOM ("failed"));
}

static inline UsTerm
us_native_bytes_if (gboolean succeeded, gconstpointer data, gsize size)
{
  return succeeded ? us_binary_new (data, size) : us_native_error (US_ATOM ("failed"));
}

static inline int
us_native_int (UsTerm argument)
{
  return (int)us_small_value (argument);
}
