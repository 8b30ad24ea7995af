#include "us-openssl.h"

#include "us-list.h"
#include "us-number.h"

#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/param_build.h>
#include <openssl/provider.h>
#include <openssl/rand.h>
#include <string.h>

#define PROVIDER "unsend"
#define GENERATOR "SEEDED"

/* Well beyond any key, and libcrypto counts a number's bits in an int. */
#define MAX_NUMBER_BYTES (1 << 20)

G_DEFINE_AUTOPTR_CLEANUP_FUNC (OSSL_PARAM_BLD, OSSL_PARAM_BLD_free)

/* Random bytes */

static _Thread_local guint64 random_state;

void
us_openssl_seed (guint64 seed)
{
  random_state = seed;
}

/* SplitMix64. The bytes only have to look random: whoever has the run has them. */
void
us_openssl_fill_random (guint8 *bytes, gsize size)
{
  for (gsize i = 0; i < size; i += sizeof (guint64))
    {
      guint64 word = random_state += 0x9e3779b97f4a7c15U;

      word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9U;
      word = (word ^ word >> 27) * 0x94d049bb133111ebU;
      word = GUINT64_TO_LE (word ^ word >> 31);
      memcpy (bytes + i, &word, MIN (sizeof word, size - i));
    }
}

/* libcrypto takes a generator only from a provider. Ours has no state but the thread's. */

static void *
generator_new (void *provider, void *parent, const OSSL_DISPATCH *parent_calls)
{
  static char instance;

  return &instance;
}

static void
generator_free (void *generator)
{
}

static int
generator_accept (void *generator)
{
  return TRUE;
}

static int
generator_instantiate (void *generator, unsigned strength, int resists_prediction,
                       const guint8 *personal, size_t n_personal, const OSSL_PARAM *params)
{
  return TRUE;
}

static int
generator_generate (void *generator, guint8 *bytes, size_t size, unsigned strength,
                    int resists_prediction, const guint8 *extra, size_t n_extra)
{
  us_openssl_fill_random (bytes, size);
  return TRUE;
}

static int
generator_get_params (void *generator, OSSL_PARAM *params)
{
  OSSL_PARAM *limit = OSSL_PARAM_locate (params, OSSL_RAND_PARAM_MAX_REQUEST);

  return limit == NULL || OSSL_PARAM_set_size_t (limit, G_MAXINT);
}

static const OSSL_ALGORITHM *
provider_query (void *provider, int operation, int *no_cache)
{
  static const OSSL_DISPATCH generator[] = {
    { OSSL_FUNC_RAND_NEWCTX, (void (*) (void))generator_new },
    { OSSL_FUNC_RAND_FREECTX, (void (*) (void))generator_free },
    { OSSL_FUNC_RAND_INSTANTIATE, (void (*) (void))generator_instantiate },
    { OSSL_FUNC_RAND_UNINSTANTIATE, (void (*) (void))generator_accept },
    { OSSL_FUNC_RAND_GENERATE, (void (*) (void))generator_generate },
    { OSSL_FUNC_RAND_ENABLE_LOCKING, (void (*) (void))generator_accept },
    { OSSL_FUNC_RAND_GET_CTX_PARAMS, (void (*) (void))generator_get_params },
    { 0 },
  };
  static const OSSL_ALGORITHM generators[] = { { GENERATOR, "provider=" PROVIDER, generator },
                                               { NULL } };

  *no_cache = FALSE;
  return operation == OSSL_OP_RAND ? generators : NULL;
}

static int
provider_init (const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core,
               const OSSL_DISPATCH **calls, void **provider)
{
  static const OSSL_DISPATCH dispatch[] = {
    { OSSL_FUNC_PROVIDER_QUERY_OPERATION, (void (*) (void))provider_query },
    { 0 },
  };

  *calls = dispatch;
  return TRUE;
}

OSSL_LIB_CTX *
us_openssl_get (void)
{
  static OSSL_LIB_CTX *library;

  /* Kept where a leak checker sees them. Without "legacy" there is no DES, RC4 or MD4. */
  static OSSL_PROVIDER *volatile providers[3];

  if (g_once_init_enter (&library))
    {
      OSSL_LIB_CTX *fresh;

      OPENSSL_init_crypto (OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT, NULL);
      fresh = OSSL_LIB_CTX_new ();
      OSSL_PROVIDER_add_builtin (fresh, PROVIDER, provider_init);
      providers[0] = OSSL_PROVIDER_load (fresh, PROVIDER);
      providers[1] = OSSL_PROVIDER_load (fresh, "default");
      providers[2] = OSSL_PROVIDER_load (fresh, "legacy");
      g_assert (providers[0] != NULL && providers[1] != NULL);
      RAND_set_DRBG_type (fresh, GENERATOR, NULL, NULL, NULL);
      g_once_init_leave (&library, fresh);
    }
  return library;
}

/* Numbers and parameters */

BIGNUM *
us_openssl_make_number (UsTerm natural)
{
  UsIntegerView view;
  mpz_srcptr value;
  g_autofree guint8 *bytes = NULL;
  size_t size;

  if (!us_is_integer (natural) || us_integer_sign (natural) < 0)
    return NULL;
  value = us_integer_view (natural, &view);
  size = mpz_sizeinbase (value, 256);
  if (size > MAX_NUMBER_BYTES)
    return NULL;
  bytes = g_malloc (size);
  mpz_export (bytes, &size, 1, 1, 0, 0, value);
  return BN_bin2bn (bytes, (int)size, NULL);
}

UsTerm
us_openssl_take_number (BIGNUM *number)
{
  g_autofree guint8 *bytes = g_malloc (BN_num_bytes (number) + 1);
  UsTerm binary = us_binary_new (bytes, BN_bn2bin (number, bytes));

  BN_free (number);
  return binary;
}

/* @numbers: keeps what @builder borrows */
static gboolean
add_param (OSSL_PARAM_BLD *builder, GPtrArray *numbers, const char *name, UsTerm value)
{
  BIGNUM *number;

  if (us_is_binary (value))
    return OSSL_PARAM_BLD_push_octet_string (builder, name, us_binary_data (value),
                                             us_binary_size (value));
  if (us_is_atom (value))
    return OSSL_PARAM_BLD_push_utf8_string (builder, name, us_atom_name (value), 0);
  number = us_openssl_make_number (value);
  g_ptr_array_add (numbers, number);

  /* Zero would have no bytes, which libcrypto cannot read back. */
  return number != NULL
         && OSSL_PARAM_BLD_push_BN_pad (builder, name, number, MAX (BN_num_bytes (number), 1));
}

OSSL_PARAM *
us_openssl_make_params (UsTerm list)
{
  g_autoptr (OSSL_PARAM_BLD) builder = OSSL_PARAM_BLD_new ();
  g_autoptr (GPtrArray) numbers = g_ptr_array_new_with_free_func ((GDestroyNotify)BN_free);

  US_FOR_EACH (pair, list)
    if (!us_is_tuple_of (pair, 2) || !us_is_atom (us_tuple_get (pair, 0))
        || !add_param (builder, numbers, us_atom_name (us_tuple_get (pair, 0)),
                       us_tuple_get (pair, 1)))
      return NULL;
  return OSSL_PARAM_BLD_to_param (builder);
}
