#include "us-text.h"
#include "us-list.h"
#include "us-meter.h"

#include <string.h>

int
us_utf8_decode (const guint8 *bytes, gsize size, gunichar *c)
{
  static const gunichar smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };

  if (size == 0)
    return 0;
  *c = bytes[0];
  if (*c < 0x80)
    return 1;
  if (*c < 0xc0 || *c >= 0xf8)
    return -1;

  gsize length = *c >= 0xf0 ? 4 : *c >= 0xe0 ? 3 : 2;

  *c &= 0x7f >> length;
  for (gsize i = 1; i < length; i++)
    {
      if (i == size)
        return 0;
      if ((bytes[i] & 0xc0) != 0x80)
        return -1;
      *c = *c << 6 | (bytes[i] & 0x3f);
    }
  return *c >= smallest[length] && us_is_char (us_small (*c)) ? (int)length : -1;
}

gboolean
us_utf8_validate (const guint8 *bytes, gsize size)
{
  gunichar c;

  for (gsize done = 0; done < size;)
    {
      int length = us_utf8_decode (bytes + done, size - done, &c);

      if (length <= 0)
        return FALSE;
      done += length;
    }
  return TRUE;
}

UsTerm
us_string_new (const char *text, gssize length)
{
  gsize size = length < 0 ? strlen (text) : (gsize)length;
  UsListBuilder chars = { 0 };

  for (gsize i = 0; i < size; i = g_utf8_next_char (text + i) - text)
    us_list_builder_add (&chars, us_small (g_utf8_get_char (text + i)));
  return us_list_builder_end (&chars, US_NIL);
}

UsTerm
us_byte_list_new (gconstpointer data, gsize size)
{
  UsTerm list = US_NIL;

  while (size > 0)
    list = us_cons (us_small (((const guint8 *)data)[--size]), list);
  return list;
}

gboolean
us_string_append (GString *out, UsTerm string)
{
  for (; us_is_cons (string) && us_is_char (us_head (string)); string = us_tail (string))
    g_string_append_unichar (out, us_small_value (us_head (string)));
  return string == US_NIL;
}

char *
us_string_to_utf8 (UsTerm string)
{
  GString *text = g_string_new (NULL);

  return g_string_free (text, !us_string_append (text, string));
}

gboolean
us_chardata_append (GString *out, UsTerm data)
{
  g_auto (UsDeepIter) iter = { data };

  for (UsTerm leaf; (leaf = us_deep_iter_next (&iter)) != US_NONE;)
    {
      gsize size = out->len + (us_is_binary (leaf) ? us_binary_size (leaf) : 0);

      if (!us_meter_allows (size))
        return FALSE;
      if (us_is_char (leaf) && !iter.in_tail)
        g_string_append_unichar (out, us_small_value (leaf));
      else if (us_is_binary (leaf) && size <= US_MAX_BITS / 8
               && us_utf8_validate (us_binary_data (leaf), us_binary_size (leaf)))
        g_string_append_len (out, (const char *)us_binary_data (leaf),
                             (gssize)us_binary_size (leaf));
      else
        return FALSE;
    }
  return TRUE;
}

/* @unit: what the size of each bitstring must be a multiple of */
static UsTerm
flatten (UsTerm data, guint unit)
{
  g_auto (UsDeepIter) iter = { data };
  g_auto (UsBitsBuilder) builder = { 0 };

  for (UsTerm leaf; (leaf = us_deep_iter_next (&iter)) != US_NONE;)
    {
      gboolean added = us_is_small_in (leaf, 0, 255) && !iter.in_tail
                           ? us_bits_builder_add_integer (&builder, leaf, 8, 0)
                           : us_bits_builder_add_all (&builder, leaf, unit);

      if (!added)
        return us_is_atom (leaf) ? us_deep_iter_get_fault (&iter) : builder.failure;
    }
  return us_bits_builder_end (&builder);
}

UsTerm
us_iodata_to_binary (UsTerm data)
{
  return us_is_binary (data) ? us_term_ref (data) : flatten (data, 8);
}

UsTerm
us_bit_data_to_bits (UsTerm data)
{
  return flatten (data, 1);
}

UsTerm
us_deep_iter_next (UsDeepIter *self)
{
  for (;;)
    {
      UsTerm item = self->rest;

      if (self->n_visits > US_MAX_DEEP_ELEMENTS)
        return US_FALSE;
      if (item == US_NIL)
        {
          if (self->outer == NULL || self->outer->len == 0)
            return US_NONE;
          self->rest = g_array_index (self->outer, UsTerm, self->outer->len - 1);
          g_array_set_size (self->outer, self->outer->len - 1);
          continue;
        }

      self->n_visits++;
      us_meter.work++;
      self->in_tail = !us_is_cons (item);
      self->rest = self->in_tail ? US_NIL : us_tail (item);
      if (!self->in_tail)
        item = us_head (item);
      if (!us_is_list (item))
        return item;
      if (item == US_NIL)
        continue;

      if (self->outer == NULL)
        self->outer = g_array_new (FALSE, FALSE, sizeof (UsTerm));
      g_array_append_val (self->outer, self->rest);
      self->rest = item;
    }
}

UsTerm
us_deep_iter_get_fault (const UsDeepIter *self)
{
  return self->n_visits > US_MAX_DEEP_ELEMENTS ? US_ATOM ("system_limit") : US_ATOM ("badarg");
}

void
us_deep_iter_clear (UsDeepIter *self)
{
  g_clear_pointer (&self->outer, g_array_unref);
}
