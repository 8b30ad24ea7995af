%% Closures, pids and references survive the external format.
-module(external_funs).
-export([main/0]).

main() ->
    Step = length(lists:seq(1, 3)),
    Terms = {fun(N) -> N + Step end, fun twice/1, fun lists:reverse/1, self(), make_ref()},
    {Add, Twice, Reverse, _, _} = Copy = binary_to_term(term_to_binary(Terms)),
    {Copy =:= Terms, Add(1), Twice(4), Reverse([1, 2])}.

twice(N) -> 2 * N.
