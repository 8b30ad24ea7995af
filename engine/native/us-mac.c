/* Message authentication codes. */
#include "us-openssl.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EVP_MAC, EVP_MAC_free)

typedef struct
{
  EVP_MAC_CTX *state; /* NULL until it has begun */
} Mac;

static void
clear (gpointer context)
{
  g_clear_pointer (&((Mac *)context)->state, EVP_MAC_CTX_free);
}

/* @args: the code's name, its parameters, the key */
static UsTerm
begin (gpointer context, const UsTerm *args)
{
  Mac *self = context;
  g_autoptr (EVP_MAC) mac = EVP_MAC_fetch (us_openssl_get (), us_atom_name (args[0]), NULL);
  g_autoptr (OSSL_PARAM) params = us_openssl_make_params (args[1]);

  clear (self);
  if (mac != NULL && params != NULL)
    self->state = EVP_MAC_CTX_new (mac);
  if (self->state != NULL
      && !EVP_MAC_init (self->state, us_binary_data (args[2]), us_binary_size (args[2]), params))
    clear (self);
  return us_native_ok_if (self->state != NULL);
}

static UsTerm
update (gpointer context, const UsTerm *args)
{
  Mac *self = context;

  return us_native_ok_if (
      self->state != NULL
      && EVP_MAC_update (self->state, us_binary_data (args[0]), us_binary_size (args[0])));
}

static UsTerm
finish (gpointer context, const UsTerm *args)
{
  Mac *self = context;
  guint8 code[EVP_MAX_MD_SIZE];
  size_t size = 0;
  gboolean succeeded = self->state != NULL && EVP_MAC_final (self->state, code, &size, sizeof code);

  return us_native_bytes_if (succeeded, code, size);
}

static const UsOperation operations[] = {
  { "init", "atb", begin },
  { "mac_update", "b", update },
  { "mac_final", "", finish },
};

const UsNative us_mac_native = { "mac", sizeof (Mac), operations, G_N_ELEMENTS (operations),
                                 clear };
