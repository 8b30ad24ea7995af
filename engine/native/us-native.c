#include "us-native.h"

#include <string.h>

const UsNative *
us_native_find (UsTerm name)
{
  static const UsNative *const natives[] = { &us_zlib_native, &us_digest_native, &us_mac_native,
                                             &us_cipher_native, &us_key_native };

  for (gsize i = 0; us_is_atom (name) && i < G_N_ELEMENTS (natives); i++)
    if (g_str_equal (natives[i]->name, us_atom_name (name)))
      return natives[i];
  return NULL;
}

void
us_native_free (const UsNative *self, gpointer context)
{
  self->clear (context);
  g_free (context);
}

static gboolean
fits_signature (const char *signature, const UsTerm *args)
{
  for (gsize i = 0; signature[i] != '\0'; i++)
    if ((signature[i] == 'b' && !us_is_binary (args[i]))
        || (signature[i] == 'a' && !us_is_atom (args[i]))
        || (signature[i] == 'i' && !us_is_small_in (args[i], G_MININT, G_MAXINT)))
      return FALSE;
  return TRUE;
}

UsTerm
us_operations_apply (const UsOperation *operations, gsize n_operations, gpointer context,
                     UsTerm operation)
{
  const UsTerm *items = us_is_tuple (operation) ? us_tuple_items (operation) : NULL;

  for (const UsOperation *each = operations; each < operations + n_operations; each++)
    if (items != NULL && us_tuple_size (operation) == 1 + strlen (each->signature)
        && us_is_atom (items[0]) && g_str_equal (us_atom_name (items[0]), each->name)
        && fits_signature (each->signature, items + 1))
      return each->func (context, items + 1);
  return us_native_error (US_ATOM ("badarg"));
}
