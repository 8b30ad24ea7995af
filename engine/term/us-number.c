#include "us-number.h"
#include "us-meter.h"

#include <math.h>
#include <string.h>

G_STATIC_ASSERT (sizeof (mp_limb_t) == sizeof (UsTerm));

typedef void (*BigOperator) (mpz_ptr result, mpz_srcptr a, mpz_srcptr b);

gsize
us_integer_max_bits (void)
{
  gsize max_limbs = us_otp_release >= 27 ? (1U << 16) - 1 : (1U << 19) - 1;

  return max_limbs * GMP_LIMB_BITS;
}

static UsTerm
big_new (gint64 sign, const mp_limb_t *limbs, gsize n_limbs)
{
  UsTerm term = us_box_new (US_BOX_BIG, n_limbs, sizeof (UsBig) / sizeof (UsTerm) + n_limbs);
  UsBig *big = us_unbox (term);

  big->sign = sign;
  memcpy (big->limbs, limbs, n_limbs * sizeof (mp_limb_t));
  return term;
}

UsTerm
us_integer_new (gint64 value)
{
  if (us_fits_small (value))
    return us_small (value);

  mp_limb_t magnitude = value < 0 ? -(guint64)value : (guint64)value;

  return big_new (value < 0 ? -1 : 1, &magnitude, 1);
}

UsTerm
us_integer_new_unsigned (guint64 value)
{
  mp_limb_t magnitude = value;

  return value <= US_SMALL_MAX ? US_SMALL (value) : big_new (1, &magnitude, 1);
}

gboolean
us_integer_get (UsTerm term, gint64 *value)
{
  UsIntegerView view;

  if (us_is_small (term))
    *value = us_small_value (term);
  else if (us_is_integer (term) && mpz_fits_slong_p (us_integer_view (term, &view)))
    *value = mpz_get_si (view.value);
  else
    return FALSE;
  return TRUE;
}

int
us_integer_sign (UsTerm integer)
{
  if (us_is_small (integer))
    return (us_small_value (integer) > 0) - (us_small_value (integer) < 0);
  return (int)((UsBig *)us_unbox (integer))->sign;
}

UsTerm
us_integer_from_mpz (mpz_srcptr value)
{
  if (mpz_size (value) <= 1 && mpz_fits_slong_p (value))
    return us_integer_new (mpz_get_si (value));
  if (mpz_size (value) * GMP_LIMB_BITS > us_integer_max_bits ())
    return US_ATOM ("system_limit");
  return big_new (mpz_sgn (value), mpz_limbs_read (value), mpz_size (value));
}

UsTerm
us_integer_take_mpz (mpz_ptr value)
{
  UsTerm integer = us_integer_from_mpz (value);

  mpz_clear (value);
  return integer;
}

mpz_srcptr
us_integer_view (UsTerm integer, UsIntegerView *view)
{
  if (us_is_small (integer))
    {
      view->limb = ABS (us_small_value (integer));
      return mpz_roinit_n (view->value, &view->limb, us_integer_sign (integer));
    }

  const UsBig *big = us_unbox (integer);

  return mpz_roinit_n (view->value, big->limbs, big->sign * us_box_size (integer));
}

/* Rounds at every limb, as the BEAM does. */
static double
big_to_double (UsTerm term)
{
  const UsBig *big = us_unbox (term);
  double value = 0;

  for (gsize i = us_box_size (term); i > 0 && isfinite (value); i--)
    value = ldexp (value, GMP_LIMB_BITS) + (double)big->limbs[i - 1];
  return (double)big->sign * value;
}

gboolean
us_number_to_double (UsTerm term, double *value)
{
  if (us_is_small (term))
    *value = (double)us_small_value (term);
  else if (us_is_float (term))
    *value = us_float_value (term);
  else if (us_is_integer (term))
    *value = big_to_double (term);
  else
    return FALSE;
  return isfinite (*value);
}

guint64
us_float_bits (UsTerm number)
{
  guint64 bits;

  memcpy (&bits, &((UsFloat *)us_unbox (number))->value, sizeof bits);
  return bits;
}

UsTerm
us_integer_from_double (double value)
{
  mpz_t integer;

  if (fabs (value) < 0x1p62)
    return us_integer_new ((gint64)value);
  mpz_init_set_d (integer, value);
  return us_integer_take_mpz (integer);
}

int
us_number_compare (UsTerm a, UsTerm b)
{
  UsIntegerView x;
  UsIntegerView y;

  if (us_is_float (a) && us_is_float (b))
    return (us_float_value (a) > us_float_value (b)) - (us_float_value (a) < us_float_value (b));
  if (us_is_float (b))
    return mpz_cmp_d (us_integer_view (a, &x), us_float_value (b));
  if (us_is_float (a))
    return -mpz_cmp_d (us_integer_view (b, &y), us_float_value (a));
  return mpz_cmp (us_integer_view (a, &x), us_integer_view (b, &y));
}

static inline gboolean
both_small (UsTerm a, UsTerm b)
{
  return us_is_small (a) && us_is_small (b);
}

static inline gboolean
both_integers (UsTerm a, UsTerm b)
{
  return us_is_integer (a) && us_is_integer (b);
}

static UsTerm
apply_to_integers (BigOperator apply, UsTerm a, UsTerm b)
{
  UsIntegerView x;
  UsIntegerView y;
  mpz_t result;

  if (!both_integers (a, b))
    return US_ATOM ("badarith");
  us_meter.work +=
      (us_is_small (a) ? 0 : us_box_size (a)) + (us_is_small (b) ? 0 : us_box_size (b));
  mpz_init (result);
  apply (result, us_integer_view (a, &x), us_integer_view (b, &y));
  return us_integer_take_mpz (result);
}

/* Returns: NaN if @term is no number that a float can hold. */
static inline double
operand (UsTerm term)
{
  double value;

  return us_number_to_double (term, &value) ? value : NAN;
}

static inline UsTerm
float_result (double value)
{
  return isfinite (value) ? us_float_new (value) : US_ATOM ("badarith");
}

UsTerm
us_add (UsTerm a, UsTerm b)
{
  if (both_small (a, b))
    return us_integer_new (us_small_value (a) + us_small_value (b));
  if (both_integers (a, b))
    return apply_to_integers (mpz_add, a, b);
  return float_result (operand (a) + operand (b));
}

UsTerm
us_subtract (UsTerm a, UsTerm b)
{
  if (both_small (a, b))
    return us_integer_new (us_small_value (a) - us_small_value (b));
  if (both_integers (a, b))
    return apply_to_integers (mpz_sub, a, b);
  return float_result (operand (a) - operand (b));
}

UsTerm
us_multiply (UsTerm a, UsTerm b)
{
  gint64 product;

  if (both_small (a, b)
      && !__builtin_mul_overflow (us_small_value (a), us_small_value (b), &product))
    return us_integer_new (product);
  if (both_integers (a, b))
    return apply_to_integers (mpz_mul, a, b);
  return float_result (operand (a) * operand (b));
}

UsTerm
us_divide (UsTerm a, UsTerm b)
{
  double divisor = operand (b);

  return float_result (divisor == 0 ? NAN : operand (a) / divisor);
}

UsTerm
us_div (UsTerm a, UsTerm b)
{
  if (b == US_SMALL (0))
    return US_ATOM ("badarith");
  if (both_small (a, b))
    return us_integer_new (us_small_value (a) / us_small_value (b));
  return apply_to_integers (mpz_tdiv_q, a, b);
}

UsTerm
us_rem (UsTerm a, UsTerm b)
{
  if (b == US_SMALL (0))
    return US_ATOM ("badarith");
  if (both_small (a, b))
    return us_small (us_small_value (a) % us_small_value (b));
  return apply_to_integers (mpz_tdiv_r, a, b);
}

UsTerm
us_band (UsTerm a, UsTerm b)
{
  return both_small (a, b) ? a & b : apply_to_integers (mpz_and, a, b);
}

UsTerm
us_bor (UsTerm a, UsTerm b)
{
  return both_small (a, b) ? a | b : apply_to_integers (mpz_ior, a, b);
}

UsTerm
us_bxor (UsTerm a, UsTerm b)
{
  return both_small (a, b) ? (a ^ b) | US_TAG_SMALL : apply_to_integers (mpz_xor, a, b);
}

/* @direction: 1 for left, -1 for right */
static UsTerm
shift (UsTerm a, UsTerm distance, gint64 direction)
{
  UsIntegerView view;
  mpz_t result;
  gint64 product;

  if (!both_integers (a, distance))
    return US_ATOM ("badarith");
  if (a == US_SMALL (0))
    return a;

  gint64 left = direction
                * (us_is_small (distance) ? us_small_value (distance)
                                          : us_integer_sign (distance) * US_SMALL_MAX);

  if (us_is_small (a) && left <= 0)
    return us_small (us_small_value (a) >> MIN (-left, 63));
  if (us_is_small (a) && left < 63
      && !__builtin_mul_overflow (us_small_value (a), (gint64)1 << left, &product))
    return us_integer_new (product);
  if (left > (gint64)us_integer_max_bits ())
    return US_ATOM ("system_limit");

  mpz_init (result);
  if (left >= 0)
    mpz_mul_2exp (result, us_integer_view (a, &view), left);
  else
    mpz_fdiv_q_2exp (result, us_integer_view (a, &view), -left);
  return us_integer_take_mpz (result);
}

UsTerm
us_bsl (UsTerm a, UsTerm b)
{
  return shift (a, b, 1);
}

UsTerm
us_bsr (UsTerm a, UsTerm b)
{
  return shift (a, b, -1);
}

UsTerm
us_bnot (UsTerm a)
{
  return us_bxor (a, US_SMALL (-1));
}

UsTerm
us_negate (UsTerm a)
{
  return us_is_float (a) ? us_float_new (-us_float_value (a)) : us_subtract (US_SMALL (0), a);
}
