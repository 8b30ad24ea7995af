/* Hashes, and what needs no context: key derivation, XOR and the library's version. */
#include "us-meter.h"
#include "us-openssl.h"

#include <openssl/kdf.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EVP_MD, EVP_MD_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (EVP_KDF, EVP_KDF_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (EVP_KDF_CTX, EVP_KDF_CTX_free)

typedef struct
{
  EVP_MD_CTX *state; /* NULL until it has begun */
} Digest;

static void
clear (gpointer context)
{
  g_clear_pointer (&((Digest *)context)->state, EVP_MD_CTX_free);
}

static void
copy (gpointer blank, gconstpointer context)
{
  const Digest *self = context;

  if (self->state != NULL)
    EVP_MD_CTX_copy_ex (((Digest *)blank)->state = EVP_MD_CTX_new (), self->state);
}

static UsTerm
describe (gpointer context, const UsTerm *args)
{
  g_autoptr (EVP_MD) md = EVP_MD_fetch (us_openssl_get (), us_atom_name (args[0]), NULL);

  if (md == NULL)
    return us_native_ok_if (FALSE);
  return US_TUPLE (us_small (EVP_MD_get_type (md)), us_small (EVP_MD_get_size (md)),
                   us_small (EVP_MD_get_block_size (md)));
}

static UsTerm
begin (gpointer context, const UsTerm *args)
{
  Digest *self = context;
  g_autoptr (EVP_MD) md = EVP_MD_fetch (us_openssl_get (), us_atom_name (args[0]), NULL);

  clear (self);
  self->state = EVP_MD_CTX_new ();
  if (md == NULL || !EVP_DigestInit_ex (self->state, md, NULL))
    clear (self);
  return us_native_ok_if (self->state != NULL);
}

static UsTerm
update (gpointer context, const UsTerm *args)
{
  Digest *self = context;

  return us_native_ok_if (
      self->state != NULL
      && EVP_DigestUpdate (self->state, us_binary_data (args[0]), us_binary_size (args[0])));
}

static UsTerm
finish (gpointer context, const UsTerm *args)
{
  g_autoptr (EVP_MD_CTX) state = g_steal_pointer (&((Digest *)context)->state);
  guint8 hash[EVP_MAX_MD_SIZE];
  guint size = 0;
  gboolean succeeded = state != NULL && EVP_DigestFinal_ex (state, hash, &size);

  return us_native_bytes_if (succeeded, hash, size);
}

static gboolean
is_size (UsTerm term)
{
  return us_is_small_in (term, 0, US_MAX_BITS / 8);
}

/* For a hash of any length. */
static UsTerm
finish_with_size (gpointer context, const UsTerm *args)
{
  g_autoptr (EVP_MD_CTX) state = g_steal_pointer (&((Digest *)context)->state);
  gsize size = us_small_value (args[0]);
  g_autofree guint8 *hash = NULL;

  if (state == NULL || !is_size (args[0]))
    return us_native_ok_if (FALSE);
  if (!us_meter_allows (size))
    return US_NONE;
  hash = g_malloc (size + 1);
  return us_native_bytes_if (EVP_DigestFinalXOF (state, hash, size), hash, size);
}

/* @args: the function's name, its parameters, the key's size */
static UsTerm
derive (gpointer context, const UsTerm *args)
{
  g_autoptr (EVP_KDF) kdf = EVP_KDF_fetch (us_openssl_get (), us_atom_name (args[0]), NULL);
  g_autoptr (EVP_KDF_CTX) state = kdf != NULL ? EVP_KDF_CTX_new (kdf) : NULL;
  g_autoptr (OSSL_PARAM) params = us_openssl_make_params (args[1]);
  gsize size = us_small_value (args[2]);
  g_autofree guint8 *key = NULL;

  if (state == NULL || params == NULL || !is_size (args[2]))
    return us_native_ok_if (FALSE);
  if (!us_meter_allows (size))
    return US_NONE;
  key = g_malloc (size + 1);
  return us_native_bytes_if (EVP_KDF_derive (state, key, size, params) > 0, key, size);
}

static UsTerm
exclusive_or (gpointer context, const UsTerm *args)
{
  gsize size = us_binary_size (args[0]);
  g_autofree guint8 *bytes = g_memdup2 (us_binary_data (args[0]), size);
  const guint8 *other = us_binary_data (args[1]);

  if (size != us_binary_size (args[1]))
    return us_native_ok_if (FALSE);
  for (gsize i = 0; i < size; i++)
    bytes[i] ^= other[i];
  return us_binary_new (bytes, size);
}

static UsTerm
get_version (gpointer context, const UsTerm *args)
{
  const char *text = OpenSSL_version (OPENSSL_VERSION);

  return US_TUPLE (US_SMALL (OpenSSL_version_num ()), us_binary_new (text, strlen (text)));
}

static const UsOperation operations[] = {
  { "describe", "a", describe },      { "init", "a", begin },
  { "update", "b", update },          { "final", "", finish },
  { "final", "i", finish_with_size }, { "derive", "ati", derive },
  { "exor", "bb", exclusive_or },     { "version", "", get_version },
};

const UsNative us_digest_native = {
  "digest", sizeof (Digest), operations, G_N_ELEMENTS (operations), clear, copy,
};
