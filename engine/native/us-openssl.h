#pragma once
#include "us-native.h"

#include <openssl/evp.h>

/* Unsend's own instance of libcrypto. It reads no configuration, and its random bytes are a stream
 * that the caller seeds, so that the same run gets the same keys. */

OSSL_LIB_CTX *us_openssl_get (void);

/* Restarts this thread's stream. */
void us_openssl_seed (guint64 seed);
void us_openssl_fill_random (guint8 *bytes, gsize size);

/* @list: [{Name, Value}], a value being a binary, an atom for a text, or a natural number
 * Returns: (transfer full) (nullable) */
OSSL_PARAM *us_openssl_make_params (UsTerm list);

/* @number: (transfer full): is freed */
UsTerm us_openssl_take_number (BIGNUM *number);

/* Returns: (transfer full) (nullable) */
BIGNUM *us_openssl_make_number (UsTerm natural);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BIGNUM, BN_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (EVP_MD_CTX, EVP_MD_CTX_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (OSSL_PARAM, OSSL_PARAM_free)
