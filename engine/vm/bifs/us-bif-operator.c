/* Operators as functions, for apply/3 and funs such as fun erlang:'+'/2. */
#include "us-compare.h"
#include "us-number.h"
#include "us-pure.h"

/* operator, and the function of us-number.h */
/* clang-format off */
#define ARITHMETIC(X) \
  X ("+", add) \
  X ("-", subtract) \
  X ("*", multiply) \
  X ("/", divide) \
  X ("div", div) \
  X ("rem", rem) \
  X ("band", band) \
  X ("bor", bor) \
  X ("bxor", bxor) \
  X ("bsl", bsl) \
  X ("bsr", bsr)

#define COMPARISONS(X) \
  X ("<", less, order < 0) \
  X (">", greater, order > 0) \
  X ("=<", at_most, order <= 0) \
  X (">=", at_least, order >= 0) \
  X ("==", equal, order == 0) \
  X ("/=", unequal, order != 0)

#define CONNECTIVES(X) \
  X ("and", both, args[0] == US_TRUE && args[1] == US_TRUE) \
  X ("or", either, args[0] == US_TRUE || args[1] == US_TRUE) \
  X ("xor", just_one, args[0] != args[1])
/* clang-format on */

#define AS_FUNCTION(symbol, name)                                                                  \
  static UsTerm bif_##name (UsCall *call, const UsTerm *args)                                      \
  {                                                                                                \
    return us_call_check (call, us_##name (args[0], args[1]));                                     \
  }
ARITHMETIC (AS_FUNCTION)
#undef AS_FUNCTION

#define AS_FUNCTION(symbol, name, holds)                                                           \
  static UsTerm bif_##name (UsCall *call, const UsTerm *args)                                      \
  {                                                                                                \
    int order = us_compare (args[0], args[1]);                                                     \
    return us_boolean (holds);                                                                     \
  }
COMPARISONS (AS_FUNCTION)
#undef AS_FUNCTION

#define AS_FUNCTION(symbol, name, value)                                                           \
  static UsTerm bif_##name (UsCall *call, const UsTerm *args)                                      \
  {                                                                                                \
    if (!us_is_boolean (args[0]) || !us_is_boolean (args[1]))                                      \
      return us_call_badarg (call);                                                                \
    return us_boolean (value);                                                                     \
  }
CONNECTIVES (AS_FUNCTION)
#undef AS_FUNCTION

static UsTerm
bif_plus (UsCall *call, const UsTerm *args)
{
  return us_is_number (args[0]) ? us_term_ref (args[0])
                                : us_call_raise (call, US_ATOM ("badarith"));
}

static UsTerm
bif_negate (UsCall *call, const UsTerm *args)
{
  return us_call_check (call, us_negate (args[0]));
}

static UsTerm
bif_bnot (UsCall *call, const UsTerm *args)
{
  return us_call_check (call, us_bnot (args[0]));
}

static UsTerm
bif_not (UsCall *call, const UsTerm *args)
{
  return us_is_boolean (args[0]) ? us_boolean (args[0] == US_FALSE) : us_call_badarg (call);
}

static UsTerm
bif_identical (UsCall *call, const UsTerm *args)
{
  return us_boolean (us_equal (args[0], args[1]));
}

static UsTerm
bif_different (UsCall *call, const UsTerm *args)
{
  return us_boolean (!us_equal (args[0], args[1]));
}

static UsTerm
bif_min (UsCall *call, const UsTerm *args)
{
  return us_term_ref (args[us_compare (args[0], args[1]) > 0]);
}

static UsTerm
bif_max (UsCall *call, const UsTerm *args)
{
  return us_term_ref (args[us_compare (args[0], args[1]) < 0]);
}

static UsTerm
bif_cmp_term (UsCall *call, const UsTerm *args)
{
  int order = us_compare_exact (args[0], args[1]);

  return us_small (CLAMP (order, -1, 1));
}

#define AS_ENTRY(symbol, name, ...) { "erlang", symbol, 2, bif_##name },

static const UsBif bifs[] = { { "erlang", "+", 1, bif_plus },
                              { "erlang", "-", 1, bif_negate },
                              { "erlang", "bnot", 1, bif_bnot },
                              { "erlang", "not", 1, bif_not },
                              { "erlang", "=:=", 2, bif_identical },
                              { "erlang", "=/=", 2, bif_different },
                              { "erlang", "min", 2, bif_min },
                              { "erlang", "max", 2, bif_max },
                              { "erts_internal", "cmp_term", 2, bif_cmp_term },
                              ARITHMETIC (AS_ENTRY) COMPARISONS (AS_ENTRY) CONNECTIVES (AS_ENTRY) };

US_DEFINE_BIF_TABLE (operator, bifs);
