/* Numbers to text and back. */
#include "us-number.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static guint
digit_value (char c)
{
  if (g_ascii_isdigit (c))
    return c - '0';
  return g_ascii_isalpha (c) ? (guint)(g_ascii_tolower (c) - 'a' + 10) : G_MAXUINT;
}

static const char *
skip_sign (const char *text, const char *end)
{
  return text < end && (*text == '-' || *text == '+') ? text + 1 : text;
}

/* Returns: NULL if there is no digit. */
static const char *
skip_digits (const char *text, const char *end, guint base)
{
  const char *next = text;

  while (next < end && digit_value (*next) < base)
    next++;
  return next > text ? next : NULL;
}

UsTerm
us_integer_parse (const char *text, gsize length, guint base)
{
  if (length == 0)
    return US_ATOM ("badarg");

  const char *end = text + length;
  const char *digits = skip_sign (text, end);

  if (skip_digits (digits, end, base) != end)
    return US_ATOM ("badarg");
  while (end - digits > 1 && *digits == '0')
    digits++;
  if ((gsize)(end - digits) > us_integer_max_bits ())
    return US_ATOM ("system_limit");

  /* So many digits of base 36 fit a small integer. */
  if (end - digits <= 11)
    {
      gint64 value = 0;

      for (; digits < end; digits++)
        value = value * base + digit_value (*digits);
      return us_small (*text == '-' ? -value : value);
    }

  g_autofree char *copy = g_strndup (digits, end - digits);
  mpz_t big;

  mpz_init_set_str (big, copy, (int)base);
  if (*text == '-')
    mpz_neg (big, big);
  return us_integer_take_mpz (big);
}

gsize
us_float_prefix_length (const char *text, gsize length)
{
  const char *end = text + length;
  const char *point = skip_digits (skip_sign (text, end), end, 10);

  if (point == NULL || point == end || (*point != '.' && *point != ','))
    return 0;

  const char *fraction_end = skip_digits (point + 1, end, 10);
  const char *exponent_end = NULL;

  if (fraction_end == NULL)
    return 0;
  if (fraction_end < end && g_ascii_tolower (*fraction_end) == 'e')
    exponent_end = skip_digits (skip_sign (fraction_end + 1, end), end, 10);
  return (exponent_end != NULL ? exponent_end : fraction_end) - text;
}

UsTerm
us_float_parse (const char *text, gsize length)
{
  if (length == 0 || us_float_prefix_length (text, length) != length)
    return US_ATOM ("badarg");

  g_autofree char *copy = g_strndup (text, length);
  double value = g_ascii_strtod (g_strdelimit (copy, ",", '.'), NULL);

  return isfinite (value) ? us_float_new (value) : US_ATOM ("badarg");
}

void
us_integer_print (GString *out, UsTerm integer, guint base)
{
  UsIntegerView view;
  mpz_srcptr value = us_integer_view (integer, &view);
  gsize start = out->len;

  g_string_set_size (out, start + mpz_sizeinbase (value, (int)base) + 1);
  mpz_get_str (out->str + start, -(int)base, value);
  g_string_truncate (out, start + strlen (out->str + start));
}

/* Stands for digits × 10^exponent. */
typedef struct
{
  guint64 digits;
  int exponent;
} Decimal;

static Decimal
round_to_decimal (double value, int n_digits)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  Decimal decimal = { 0 };
  const char *next = text;

  /* The locale's decimal point is skipped, whatever it is. */
  g_snprintf (text, sizeof text, "%.*e", n_digits - 1, value);
  for (; *next != 'e'; next++)
    if (g_ascii_isdigit (*next))
      decimal.digits = decimal.digits * 10 + (*next - '0');
  decimal.exponent = (int)strtol (next + 1, NULL, 10) - (n_digits - 1);
  return decimal;
}

static double
decimal_to_double (Decimal decimal)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_snprintf (text, sizeof text, "%" G_GUINT64_FORMAT "e%d", decimal.digits, decimal.exponent);
  return g_ascii_strtod (text, NULL);
}

/* @value is positive. The result may end in zeros. */
static Decimal
shortest_decimal (double value)
{
  for (int n_digits = isnormal (value) ? DBL_DIG : 1;; n_digits++)
    {
      Decimal nearest = round_to_decimal (value, n_digits);
      double read_back = decimal_to_double (nearest);

      if (read_back == value)
        return nearest;

      /* Floats lie further apart above a power of two than below it. */
      nearest.digits++;
      if (read_back < value && decimal_to_double (nearest) == value)
        return nearest;
    }
}

/* The value is 0.DIGITS × 10^@point. */
static void
print_plain (GString *out, const char *digits, int n_digits, int point)
{
  for (int i = MIN (point - 1, 0); i < MAX (n_digits, point + 1); i++)
    {
      if (i == point)
        g_string_append_c (out, '.');
      g_string_append_c (out, i >= 0 && i < n_digits ? digits[i] : '0');
    }
}

void
us_float_print (GString *out, double value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  char scientific[2 * G_ASCII_DTOSTR_BUF_SIZE];

  if (signbit (value))
    g_string_append_c (out, '-');
  if (value == 0)
    {
      g_string_append (out, "0.0");
      return;
    }

  Decimal decimal = shortest_decimal (fabs (value));

  for (; decimal.digits % 10 == 0; decimal.digits /= 10)
    decimal.exponent++;

  int n_digits = g_snprintf (digits, sizeof digits, "%" G_GUINT64_FORMAT, decimal.digits);
  int point = n_digits + decimal.exponent;
  int plain_length = MAX (n_digits, point + 1) - MIN (point - 1, 0) + 1;
  int scientific_length = g_snprintf (scientific, sizeof scientific, "%c.%se%d", digits[0],
                                      n_digits > 1 ? digits + 1 : "0", point - 1);

  /* From 2^53 on, plain digits would claim a precision that floats lack. */
  if (plain_length <= scientific_length && fabs (value) < 0x1p53)
    print_plain (out, digits, n_digits, point);
  else
    g_string_append (out, scientific);
}
