%% Before OTP 28, ?FUNCTION_ARITY does not count a first pattern that is only brackets.
-module(function_arity).
-export([main/0]).

main() ->
    [none(), alone([]), first([], 1), nested({[], [<<>>]}, 1), all([], {}, []), map(#{}, 1),
     later([1], 1), filled([a], 1)].

none() -> ?FUNCTION_ARITY.
alone([]) -> ?FUNCTION_ARITY.
first([], _) -> ?FUNCTION_ARITY.
nested({[], [<<>>]}, _) -> ?FUNCTION_ARITY.
all([], {}, []) -> ?FUNCTION_ARITY.
map(#{}, _) -> ?FUNCTION_ARITY.
filled([_], _) -> ?FUNCTION_ARITY.

later([], _) -> none;
later([_ | _], _) -> ?FUNCTION_ARITY.
