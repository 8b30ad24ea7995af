/* Ciphers, with or without authentication. */
#include "us-openssl.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EVP_CIPHER, EVP_CIPHER_free)

#define MAX_TAG_SIZE 16

typedef struct
{
  EVP_CIPHER_CTX *state; /* NULL until it has begun */
  gint64 n_bytes;        /* that it has been given */
  UsTerm note;           /* owned: the caller's */
} Cipher;

static void
clear (gpointer context)
{
  Cipher *self = context;

  g_clear_pointer (&self->state, EVP_CIPHER_CTX_free);
  us_term_clear (&self->note);
}

static UsTerm
describe (gpointer context, const UsTerm *args)
{
  g_autoptr (EVP_CIPHER) cipher =
      EVP_CIPHER_fetch (us_openssl_get (), us_atom_name (args[0]), NULL);

  if (cipher == NULL)
    return us_native_ok_if (FALSE);
  return US_TUPLE (
      us_small (EVP_CIPHER_get_type (cipher)), us_small (EVP_CIPHER_get_key_length (cipher)),
      us_small (EVP_CIPHER_get_iv_length (cipher)), us_small (EVP_CIPHER_get_block_size (cipher)),
      us_small (EVP_CIPHER_get_mode (cipher)));
}

static gboolean
set_key (EVP_CIPHER_CTX *state, UsTerm key, UsTerm iv)
{
  return us_binary_size (key) == (gsize)EVP_CIPHER_CTX_get_key_length (state)
         && us_binary_size (iv) == (gsize)EVP_CIPHER_CTX_get_iv_length (state)
         && EVP_CipherInit_ex2 (state, NULL, us_binary_data (key),
                                us_binary_size (iv) > 0 ? us_binary_data (iv) : NULL, -1, NULL);
}

/* @args: the cipher's name, whether to encrypt, parameters that must come before the key, the key,
 * the IV */
static UsTerm
begin (gpointer context, const UsTerm *args)
{
  Cipher *self = context;
  g_autoptr (EVP_CIPHER) cipher =
      EVP_CIPHER_fetch (us_openssl_get (), us_atom_name (args[0]), NULL);
  g_autoptr (OSSL_PARAM) params = us_openssl_make_params (args[2]);

  clear (self);
  self->state = EVP_CIPHER_CTX_new ();
  if (cipher == NULL || params == NULL
      || !EVP_CipherInit_ex2 (self->state, cipher, NULL, NULL, args[1] == US_TRUE, NULL)
      || !EVP_CIPHER_CTX_set_params (self->state, params)
      || !set_key (self->state, args[3], args[4]))
    clear (self);
  return us_native_ok_if (self->state != NULL);
}

static UsTerm
update (gpointer context, const UsTerm *args)
{
  Cipher *self = context;
  int size = (int)us_binary_size (args[0]);
  g_autofree guint8 *output = g_malloc (size + EVP_MAX_BLOCK_LENGTH);
  int n_output = 0;
  gboolean succeeded =
      self->state != NULL
      && EVP_CipherUpdate (self->state, output, &n_output, us_binary_data (args[0]), size);

  self->n_bytes += size;
  return us_native_bytes_if (succeeded, output, n_output);
}

static UsTerm
finish (gpointer context, const UsTerm *args)
{
  Cipher *self = context;
  guint8 output[EVP_MAX_BLOCK_LENGTH];
  int size = 0;
  gboolean succeeded = self->state != NULL && EVP_CipherFinal_ex (self->state, output, &size);

  return us_native_bytes_if (succeeded, output, size);
}

static gboolean
is_ccm (const EVP_CIPHER_CTX *state)
{
  return EVP_CIPHER_CTX_get_mode (state) == EVP_CIPH_CCM_MODE;
}

static gboolean
control (EVP_CIPHER_CTX *state, int command, gsize size, gconstpointer data)
{
  return EVP_CIPHER_CTX_ctrl (state, command, (int)size, (gpointer)data) > 0;
}

/* @tag: the one to check, or the size of the one to make */
static gboolean
set_tag (EVP_CIPHER_CTX *state, UsTerm tag)
{
  if (us_is_binary (tag))
    return control (state, EVP_CTRL_AEAD_SET_TAG, us_binary_size (tag), us_binary_data (tag));
  return control (state, EVP_CTRL_AEAD_SET_TAG, us_small_value (tag), NULL);
}

/* Returns: `ok`, or the reason for failing. CCM must know all sizes first. */
static UsTerm
begin_authenticated (EVP_CIPHER_CTX *state, const UsTerm *args)
{
  g_autoptr (EVP_CIPHER) cipher =
      EVP_CIPHER_fetch (us_openssl_get (), us_atom_name (args[0]), NULL);
  int unused;

  if (cipher == NULL || !(EVP_CIPHER_get_flags (cipher) & EVP_CIPH_FLAG_AEAD_CIPHER)
      || !EVP_CipherInit_ex2 (state, cipher, NULL, NULL, !us_is_binary (args[5]), NULL))
    return US_ATOM ("failed");
  if (!control (state, EVP_CTRL_AEAD_SET_IVLEN, us_binary_size (args[2]), NULL))
    return US_ATOM ("bad_iv");
  if (is_ccm (state) && !set_tag (state, args[5]))
    return US_ATOM ("bad_tag");
  return set_key (state, args[1], args[2])
                 && (!is_ccm (state)
                     || EVP_CipherUpdate (state, NULL, &unused, NULL,
                                          (int)us_binary_size (args[3])))
                 && EVP_CipherUpdate (state, NULL, &unused, us_binary_data (args[4]),
                                      (int)us_binary_size (args[4]))
             ? US_ATOM ("ok")
             : US_ATOM ("failed");
}

static UsTerm
end_authenticated (EVP_CIPHER_CTX *state, UsTerm text, UsTerm tag)
{
  guint8 bytes[EVP_MAX_BLOCK_LENGTH];
  int unused;

  if (us_is_binary (tag))
    return us_is_binary (text)
                   && (is_ccm (state)
                       || (set_tag (state, tag) && EVP_CipherFinal_ex (state, bytes, &unused)))
               ? us_term_ref (text)
               : US_ATOM ("forged");
  if (!us_is_binary (text) || us_small_value (tag) > MAX_TAG_SIZE
      || !EVP_CipherFinal_ex (state, bytes, &unused)
      || !control (state, EVP_CTRL_AEAD_GET_TAG, us_small_value (tag), bytes))
    return us_native_ok_if (FALSE);
  return US_TUPLE (us_term_ref (text), us_binary_new (bytes, us_small_value (tag)));
}

/* @args: the cipher's name, the key, the IV, the text, more to authenticate, and the size of the
 * tag to make or the tag to check. Returns: {Text, Tag}, or the text, or `forged`. */
static UsTerm
authenticate (gpointer context, const UsTerm *args)
{
  Cipher *self = context;
  g_auto (UsTerm) text = US_NONE;
  UsTerm status = US_ATOM ("badarg");

  clear (self);
  self->state = EVP_CIPHER_CTX_new ();
  if (us_is_binary (args[5]) || us_is_small_in (args[5], 0, G_MAXINT))
    status = begin_authenticated (self->state, args);
  if (status != US_ATOM ("ok"))
    {
      clear (self);
      return us_native_error (status);
    }
  text = update (self, args + 3);
  return end_authenticated (self->state, text, args[5]);
}

static UsTerm
set_note (gpointer context, const UsTerm *args)
{
  us_term_replace (&((Cipher *)context)->note, us_term_ref (args[0]));
  return US_ATOM ("ok");
}

/* Returns: {Note, Size} */
static UsTerm
get_note (gpointer context, const UsTerm *args)
{
  Cipher *self = context;

  return self->note != US_NONE ? US_TUPLE (us_term_ref (self->note), us_small (self->n_bytes))
                               : us_native_ok_if (FALSE);
}

static const UsOperation operations[] = {
  { "describe", "a", describe },      { "init", "aatbb", begin },
  { "cipher_update", "b", update },   { "cipher_final", "", finish },
  { "aead", "abbbbt", authenticate }, { "set_note", "t", set_note },
  { "get_note", "", get_note },
};

const UsNative us_cipher_native = { "cipher", sizeof (Cipher), operations,
                                    G_N_ELEMENTS (operations), clear };
