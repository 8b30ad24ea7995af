/* The math module. */
#include "us-number.h"
#include "us-pure.h"

#include <math.h>

/* Each has the name of C's function. */
/* clang-format off */
#define UNARY(X) \
  X (acos) X (acosh) X (asin) X (asinh) X (atan) X (atanh) X (ceil) X (cos) X (cosh) X (erf) \
  X (erfc) X (exp) X (floor) X (log) X (log10) X (log2) X (sin) X (sinh) X (sqrt) X (tan) \
  X (tanh)
/* clang-format on */
#define BINARY(X) X (atan2) X (fmod) X (pow)

static gboolean
get_operand (UsCall *call, UsTerm term, double *value)
{
  if (us_number_to_double (term, value))
    return TRUE;
  us_call_raise (call, us_is_number (term) ? US_ATOM ("badarith") : US_ATOM ("badarg"));
  return FALSE;
}

static UsTerm
make_result (UsCall *call, double value)
{
  return isfinite (value) ? us_float_new (value) : us_call_raise (call, US_ATOM ("badarith"));
}

#define AS_FUNCTION(name)                                                                          \
  static UsTerm bif_##name (UsCall *call, const UsTerm *args)                                      \
  {                                                                                                \
    double x;                                                                                      \
    return get_operand (call, args[0], &x) ? make_result (call, name (x)) : US_NONE;               \
  }
UNARY (AS_FUNCTION)
#undef AS_FUNCTION

#define AS_FUNCTION(name)                                                                          \
  static UsTerm bif_##name (UsCall *call, const UsTerm *args)                                      \
  {                                                                                                \
    double x;                                                                                      \
    double y;                                                                                      \
    if (!get_operand (call, args[0], &x) || !get_operand (call, args[1], &y))                      \
      return US_NONE;                                                                              \
    return make_result (call, name (x, y));                                                        \
  }
BINARY (AS_FUNCTION)
#undef AS_FUNCTION

#define AS_UNARY_ENTRY(name) { "math", #name, 1, bif_##name },
#define AS_BINARY_ENTRY(name) { "math", #name, 2, bif_##name },

static const UsBif bifs[] = { UNARY (AS_UNARY_ENTRY) BINARY (AS_BINARY_ENTRY) };

US_DEFINE_BIF_TABLE (math, bifs);
