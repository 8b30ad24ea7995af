%% Operators, rounding, math, and numbers as text.
-module(bifs_numbers).
-export([main/0]).

-include("sweep.hrl").

main() ->
    sweep([{erlang, Op, [number, number]} || Op <- ['+', '-', '*', '/']]),
    sweep([{erlang, Op, [integer, integer]} || Op <- ['div', 'rem', 'band', 'bor', 'bxor']]),
    sweep([{erlang, Op, [Pool, Pool]}
           || Op <- ['<', '>', '=<', '>=', '==', '/='], Pool <- [term, number]]),
    sweep([{erlang, Op, [boolean, boolean]} || Op <- ['and', 'or', 'xor']]),
    sweep([{math, Name, [number]}
           || Name <- [acos, acosh, asin, asinh, atan, atanh, ceil, cos, cosh, erf, erfc, exp, floor,
                       log, log10, log2, sin, sinh, sqrt, tan, tanh]]),
    sweep([{math, Name, [number, number]} || Name <- [atan2, fmod, pow]]),
    sweep([{erlang, 'bsl', [integer, shift]},
           {erlang, 'bsr', [integer, shift]},
           {erlang, '+', [number]},
           {erlang, '-', [number]},
           {erlang, 'bnot', [integer]},
           {erlang, 'not', [boolean]},
           {erlang, '=:=', [near, near]},
           {erlang, '=/=', [near, near]},
           {erlang, min, [near, near]},
           {erlang, max, [term, term]},
           {erts_internal, cmp_term, [term, term]},
           {erlang, abs, [number]},
           {erlang, float, [number]},
           {erlang, trunc, [number]},
           {erlang, round, [number]},
           {erlang, floor, [number]},
           {erlang, ceil, [number]},
           {erlang, integer_to_list, [integer]},
           {erlang, integer_to_list, [integer, base]},
           {erlang, integer_to_binary, [integer]},
           {erlang, integer_to_binary, [integer, base]},
           {erlang, float_to_list, [float]},
           {erlang, float_to_list, [float, format]},
           {erlang, float_to_list, [random_float, short]},
           {erlang, float_to_list, [random_float, format]},
           {erlang, float_to_binary, [float]},
           {erlang, float_to_binary, [float, format]},
           {erlang, list_to_integer, [digits]},
           {erlang, list_to_integer, [digits, base]},
           {erlang, list_to_float, [digits]},
           {erlang, binary_to_integer, [binary_digits]},
           {erlang, binary_to_integer, [binary_digits, base]},
           {erlang, binary_to_float, [binary_digits]},
           {string, list_to_integer, [digits]},
           {string, list_to_float, [digits]}]).

pool(boolean) -> [true, false];
pool(near) -> [1, 1.0, 0.0, 0.0 * -1, {1}, {1.0}];
pool(shift) -> [3, 0, -1, 54, 60, 63, 64, 200, -200, 1 bsl 40, -(1 bsl 70)];
pool(random_float) ->
    [Float || N <- lists:seq(1, 20 * ?SCALE),
              <<Bits/float, Digits:32, Scale:2, _/bits>> <- [erlang:md5(<<?SEED:32, N:32>>)],
              Float <- [Bits, Digits / math:pow(10, 2 * Scale)]];
pool(short) -> [[short]];
pool(base) -> [16, 2, 10, 36, 1, 37];
pool(format) ->
    [[], [short], [compact], [{decimals, 0}], [{decimals, 2}], [{decimals, 4}, compact],
     [compact, {decimals, 0}], [{decimals, 18}], [{decimals, 25}, compact], [{decimals, 253}],
     [{decimals, -1}], [{scientific, 0}], [{scientific, 3}, compact], [{scientific, -1}],
     [{scientific, 250}], [{decimals, 2}, short], [unknown]];
pool(digits) ->
    ["12", "", "-", "+5", "-007", "1_0", " 1", "1 ", "fF", "z", "--1", "12-3",
     "123456789012345678901234567890", "1.5", "-0.0", "+1.0e3", "1.0E-3x", "1,5", "1.", ".5", "1e5",
     "1.0e", "1.0e+", "1.0e400", "1.0e-400", "2.5.1", [$1, 0], [$1, 200]];
pool(binary_digits) -> [list_to_binary(Text) || Text <- pool(digits)].
