/* Tests of type and of identity. */
#include "us-map.h"
#include "us-native-record.h"
#include "us-number.h"
#include "us-pure.h"

/* name, and the test of the term layer */
/* clang-format off */
#define TYPE_TESTS(X) \
  X (atom, us_is_atom) \
  X (binary, us_is_binary) \
  X (bitstring, us_is_bits) \
  X (boolean, us_is_boolean) \
  X (float, us_is_float) \
  X (function, us_is_fun) \
  X (integer, us_is_integer) \
  X (list, us_is_list) \
  X (map, us_is_map) \
  X (number, us_is_number) \
  X (pid, us_is_pid) \
  X (port, us_is_port) \
  X (record, us_is_native_record) \
  X (reference, us_is_reference) \
  X (tuple, us_is_tuple)
/* clang-format on */

#define AS_FUNCTION(type, test)                                                                    \
  static UsTerm bif_is_##type (UsCall *call, const UsTerm *args)                                   \
  {                                                                                                \
    return us_boolean (test (args[0]));                                                            \
  }
TYPE_TESTS (AS_FUNCTION)
#undef AS_FUNCTION

static UsTerm
bif_is_function_2 (UsCall *call, const UsTerm *args)
{
  if (!us_is_integer (args[1]) || us_integer_sign (args[1]) < 0)
    return us_call_badarg (call);
  return us_boolean (us_is_fun (args[0]) && args[1] == us_small (us_fun (args[0])->arity));
}

static UsTerm
bif_is_integer_3 (UsCall *call, const UsTerm *args)
{
  if (!us_is_integer (args[1]) || !us_is_integer (args[2]))
    return us_call_badarg (call);
  return us_boolean (us_is_integer (args[0]) && us_number_compare (args[1], args[0]) <= 0
                     && us_number_compare (args[0], args[2]) <= 0);
}

static gboolean
has_name (UsTerm term, UsTerm name)
{
  return us_is_native_record (term) && us_native_record_name (term) == name;
}

static gboolean
has_tag (UsTerm term, UsTerm tag)
{
  return us_is_tuple (term) && us_tuple_size (term) > 0 && us_tuple_get (term, 0) == tag;
}

static UsTerm
bif_is_record_2 (UsCall *call, const UsTerm *args)
{
  if (!us_is_atom (args[1]))
    return us_call_badarg (call);
  return us_boolean (has_tag (args[0], args[1]) || has_name (args[0], args[1]));
}

static UsTerm
bif_is_record_3 (UsCall *call, const UsTerm *args)
{
  if (us_is_atom (args[1]) && us_is_atom (args[2])
      && us_otp_release >= US_FIRST_RELEASE_WITH_NATIVE_RECORDS)
    return us_boolean (has_name (args[0], args[2]) && us_native_record_module (args[0]) == args[1]);
  if (!us_is_atom (args[1]) || !us_is_small (args[2]))
    return us_call_badarg (call);
  return us_boolean (has_tag (args[0], args[1]) && args[2] == us_small (us_tuple_size (args[0])));
}

/* A message is shared here, so it is the same term for sender and receiver. */
static UsTerm
bif_same_2 (UsCall *call, const UsTerm *args)
{
  return us_boolean (args[0] == args[1]);
}

#define AS_ENTRY(type, test) { "erlang", "is_" #type, 1, bif_is_##type },

static const UsBif bifs[] = { { "erlang", "is_function", 2, bif_is_function_2 },
                              { "erlang", "is_integer", 3, bif_is_integer_3 },
                              { "erlang", "is_record", 2, bif_is_record_2 },
                              { "erlang", "is_record", 3, bif_is_record_3 },
                              { "erts_debug", "same", 2, bif_same_2 },
                              TYPE_TESTS (AS_ENTRY) };

US_DEFINE_BIF_TABLE (type, bifs);
