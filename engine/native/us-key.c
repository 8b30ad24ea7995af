/* Public-key cryptography. The context is a key, which is loaded or generated and then used. */
#include "us-number.h"
#include "us-openssl.h"

#include <openssl/ec.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EVP_PKEY, EVP_PKEY_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (EVP_PKEY_CTX, EVP_PKEY_CTX_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (EC_GROUP, EC_GROUP_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (EC_POINT, EC_POINT_free)

/* Of a raw key, a signature of EdDSA or an encoded point. */
#define MAX_SHORT_SIZE 512

typedef struct
{
  EVP_PKEY *key; /* or NULL */
} Key;

static void
clear (gpointer context)
{
  g_clear_pointer (&((Key *)context)->key, EVP_PKEY_free);
}

/* Returns: (transfer full) (nullable) */
static EVP_PKEY *
make_key (UsTerm type, UsTerm description)
{
  g_autoptr (EVP_PKEY_CTX) maker =
      EVP_PKEY_CTX_new_from_name (us_openssl_get (), us_atom_name (type), NULL);
  g_autoptr (OSSL_PARAM) params = us_openssl_make_params (description);
  EVP_PKEY *key = NULL;

  if (maker != NULL && params != NULL && EVP_PKEY_fromdata_init (maker) > 0)
    EVP_PKEY_fromdata (maker, &key, EVP_PKEY_KEYPAIR, params);
  return key;
}

static UsTerm
load (gpointer context, const UsTerm *args)
{
  Key *self = context;

  clear (self);
  self->key = make_key (args[0], args[1]);
  return us_native_ok_if (self->key != NULL);
}

static UsTerm
generate (gpointer context, const UsTerm *args)
{
  Key *self = context;
  g_autoptr (EVP_PKEY_CTX) maker =
      EVP_PKEY_CTX_new_from_name (us_openssl_get (), us_atom_name (args[0]), NULL);
  g_autoptr (OSSL_PARAM) params = us_openssl_make_params (args[1]);

  clear (self);
  return us_native_ok_if (maker != NULL && params != NULL && EVP_PKEY_keygen_init (maker) > 0
                          && EVP_PKEY_CTX_set_params (maker, params) > 0
                          && EVP_PKEY_generate (maker, &self->key) > 0);
}

static UsTerm
get_number (gpointer context, const UsTerm *args)
{
  Key *self = context;
  BIGNUM *number = NULL;

  if (self->key == NULL || !EVP_PKEY_get_bn_param (self->key, us_atom_name (args[0]), &number))
    return us_native_ok_if (FALSE);
  return us_openssl_take_number (number);
}

static UsTerm
get_raw_public_key (gpointer context, const UsTerm *args)
{
  Key *self = context;
  guint8 bytes[MAX_SHORT_SIZE];
  size_t size = sizeof bytes;
  gboolean succeeded = self->key != NULL && EVP_PKEY_get_raw_public_key (self->key, bytes, &size);

  return us_native_bytes_if (succeeded, bytes, size);
}

typedef int (*Begin) (EVP_PKEY_CTX *, const OSSL_PARAM *);
typedef int (*Convert) (EVP_PKEY_CTX *, guint8 *, size_t *, const guint8 *, size_t);

/* Returns: (transfer full) (nullable) */
static EVP_PKEY_CTX *
begin_use (Key *self, Begin begin, UsTerm options)
{
  g_autoptr (EVP_PKEY_CTX) use =
      self->key != NULL ? EVP_PKEY_CTX_new_from_pkey (us_openssl_get (), self->key, NULL) : NULL;
  g_autoptr (OSSL_PARAM) params = us_openssl_make_params (options);

  return use != NULL && params != NULL && begin (use, params) > 0 ? g_steal_pointer (&use) : NULL;
}

/* @args: the parameters, the data */
static UsTerm
convert (Key *self, Begin begin, Convert func, const UsTerm *args)
{
  g_autoptr (EVP_PKEY_CTX) use = begin_use (self, begin, args[0]);
  const guint8 *data = us_binary_data (args[1]);
  g_autofree guint8 *output = NULL;
  size_t size = 0;
  gboolean succeeded;

  if (use == NULL || func (use, NULL, &size, data, us_binary_size (args[1])) <= 0)
    return us_native_ok_if (FALSE);
  output = g_malloc (size);
  succeeded = func (use, output, &size, data, us_binary_size (args[1])) > 0;
  return us_native_bytes_if (succeeded, output, size);
}

static UsTerm
sign_hash (gpointer context, const UsTerm *args)
{
  return convert (context, EVP_PKEY_sign_init_ex, EVP_PKEY_sign, args);
}

static UsTerm
recover (gpointer context, const UsTerm *args)
{
  return convert (context, EVP_PKEY_verify_recover_init_ex, EVP_PKEY_verify_recover, args);
}

static UsTerm
encrypt_text (gpointer context, const UsTerm *args)
{
  return convert (context, EVP_PKEY_encrypt_init_ex, EVP_PKEY_encrypt, args);
}

static UsTerm
decrypt_text (gpointer context, const UsTerm *args)
{
  return convert (context, EVP_PKEY_decrypt_init_ex, EVP_PKEY_decrypt, args);
}

/* @args: the parameters, the hash, the signature */
static UsTerm
verify_hash (gpointer context, const UsTerm *args)
{
  g_autoptr (EVP_PKEY_CTX) use = begin_use (context, EVP_PKEY_verify_init_ex, args[0]);

  if (use == NULL)
    return us_native_ok_if (FALSE);
  return us_boolean (EVP_PKEY_verify (use, us_binary_data (args[2]), us_binary_size (args[2]),
                                      us_binary_data (args[1]), us_binary_size (args[1]))
                     == 1);
}

static UsTerm
sign_message (gpointer context, const UsTerm *args)
{
  Key *self = context;
  g_autoptr (EVP_MD_CTX) use = EVP_MD_CTX_new ();
  guint8 signature[MAX_SHORT_SIZE];
  size_t size = sizeof signature;
  gboolean succeeded =
      self->key != NULL
      && EVP_DigestSignInit_ex (use, NULL, NULL, us_openssl_get (), NULL, self->key, NULL) > 0
      && EVP_DigestSign (use, signature, &size, us_binary_data (args[0]), us_binary_size (args[0]))
             > 0;

  return us_native_bytes_if (succeeded, signature, size);
}

static UsTerm
verify_message (gpointer context, const UsTerm *args)
{
  Key *self = context;
  g_autoptr (EVP_MD_CTX) use = EVP_MD_CTX_new ();

  if (self->key == NULL
      || EVP_DigestVerifyInit_ex (use, NULL, NULL, us_openssl_get (), NULL, self->key, NULL) <= 0)
    return us_native_ok_if (FALSE);
  return us_boolean (EVP_DigestVerify (use, us_binary_data (args[1]), us_binary_size (args[1]),
                                       us_binary_data (args[0]), us_binary_size (args[0]))
                     == 1);
}

/* @args: the other side's key, as for load() */
static UsTerm
agree (gpointer context, const UsTerm *args)
{
  g_autoptr (EVP_PKEY_CTX) use = begin_use (context, EVP_PKEY_derive_init_ex, US_NIL);
  g_autoptr (EVP_PKEY) peer = make_key (args[0], args[1]);
  guint8 secret[MAX_SHORT_SIZE];
  size_t size = sizeof secret;
  gboolean succeeded;

  if (peer == NULL)
    return us_native_error (US_ATOM ("bad_peer"));
  succeeded = use != NULL && EVP_PKEY_derive_set_peer (use, peer) > 0
              && EVP_PKEY_derive (use, secret, &size) > 0;
  return us_native_bytes_if (succeeded, secret, size);
}

/* @args: a curve's parameters, a private key. Returns: the public key. */
static UsTerm
multiply_generator (gpointer context, const UsTerm *args)
{
  g_autoptr (OSSL_PARAM) params = us_openssl_make_params (args[0]);
  g_autoptr (EC_GROUP) curve =
      params != NULL ? EC_GROUP_new_from_params (params, us_openssl_get (), NULL) : NULL;
  g_autoptr (EC_POINT) point = curve != NULL ? EC_POINT_new (curve) : NULL;
  g_autoptr (BIGNUM) factor = us_openssl_make_number (args[1]);
  guint8 bytes[MAX_SHORT_SIZE];
  size_t size = 0;

  if (point != NULL && factor != NULL && EC_POINT_mul (curve, point, factor, NULL, NULL, NULL))
    size =
        EC_POINT_point2oct (curve, point, POINT_CONVERSION_UNCOMPRESSED, bytes, sizeof bytes, NULL);
  return us_native_bytes_if (size > 0, bytes, size);
}

/* @args: the base, the exponent, the modulus */
static UsTerm
mod_pow (gpointer context, const UsTerm *args)
{
  UsIntegerView views[3];
  mpz_t power;

  if (!us_is_integer (args[0]) || !us_is_integer (args[1]) || !us_is_integer (args[2])
      || us_integer_sign (args[1]) < 0 || us_integer_sign (args[2]) <= 0)
    return us_native_ok_if (FALSE);
  mpz_init (power);
  mpz_powm (power, us_integer_view (args[0], &views[0]), us_integer_view (args[1], &views[1]),
            us_integer_view (args[2], &views[2]));
  return us_integer_take_mpz (power);
}

static const UsOperation operations[] = {
  { "load", "at", load },
  { "generate", "at", generate },
  { "get_number", "a", get_number },
  { "get_raw_public_key", "", get_raw_public_key },
  { "sign", "tb", sign_hash },
  { "verify", "tbb", verify_hash },
  { "sign_message", "b", sign_message },
  { "verify_message", "bb", verify_message },
  { "recover", "tb", recover },
  { "encrypt", "tb", encrypt_text },
  { "decrypt", "tb", decrypt_text },
  { "agree", "at", agree },
  { "multiply_generator", "tt", multiply_generator },
  { "mod_pow", "ttt", mod_pow },
};

const UsNative us_key_native = { "key", sizeof (Key), operations, G_N_ELEMENTS (operations),
                                 clear };
