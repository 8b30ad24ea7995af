/* 64-bit hashes of whole terms, which are the same in every process and every build, however a
 * term shares its parts. They find accidents; they do not resist forgery. Engine thread only. */
#pragma once
#include "us-term.h"

/* Remembers the large parts that terms share, and keeps them alive, so that hashing many terms
 * takes time in proportion to the memory that they occupy together. */
typedef struct _UsHasher UsHasher;

UsHasher *us_hasher_new (void);
void us_hasher_free (UsHasher *self);

/* @term: may be US_NONE */
guint64 us_hasher_hash_term (UsHasher *self, UsTerm term);

guint64 us_hasher_hash_bytes (UsHasher *self, gconstpointer data, gsize size);

/* The same of a string that never changes and is never freed. */
guint64 us_hasher_hash_constant (UsHasher *self, const char *text);

/* Returns: the hash of @value following what @hash stands for. */
static inline guint64
us_hash_mix (guint64 hash, guint64 value)
{
  hash = (hash << 23 | hash >> 41) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) + value + 1;
  hash = (hash ^ hash >> 31) * G_GUINT64_CONSTANT (0xd6e8feb86659fd93);
  return hash ^ hash >> 29;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsHasher, us_hasher_free)
