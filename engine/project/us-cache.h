/* What Elixir's compiler made, kept in the user's cache folder. An entry is found by the content of
 * its key, and counts only while the files that were read for it have the content that they had. */
#pragma once
#include "us-sandbox.h"
#include "us-term.h"

/* Makes a value. It may read the disk only through @sandbox.
 * Returns: (transfer full): US_NONE, with @error, for one that is not to be kept. */
typedef UsTerm (*UsCacheFunc) (UsSandbox *sandbox, gpointer data, GError **error);

typedef struct
{
  UsSandbox *sandbox;
  const char *const *stable; /* folders whose content the keys stand for already */
  gboolean is_read_only;     /* other people's work must not decide what a later program runs */
} UsCache;

/* @key: (inout): becomes a key that also stands for the files that were read
 * Returns: (transfer full): the value that was kept, or else what @make gives. */
UsTerm us_cache_get (const UsCache *self, UsTerm *key, UsCacheFunc make, gpointer data,
                     GError **error);

/* Returns: (transfer full): a SHA-256 sum of @term, in hexadecimal. */
char *us_cache_digest (UsTerm term);
