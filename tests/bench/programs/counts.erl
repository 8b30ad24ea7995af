%% Maps: counts N keys, a tenth of them distinct, and then folds over the counts.
-module(counts).
-export([main/1]).

main(N) ->
    Counts = count(N, N div 10, #{}),
    maps:fold(fun({key, K}, V, Sum) -> (Sum + K * V) rem 1000003 end, 0, Counts).

count(0, _, Counts) -> Counts;
count(N, Keys, Counts) ->
    Key = {key, N * 7919 rem Keys},
    case Counts of
        #{Key := Count} -> count(N - 1, Keys, Counts#{Key := Count + 1});
        _ -> count(N - 1, Keys, Counts#{Key => 1})
    end.
