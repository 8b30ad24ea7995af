%% Reverses a long list N times: each checkpoint would keep another dead copy alive.
-module(churn).
-export([main/1]).

main(N) -> hd(turn(N, lists:seq(1, 100000))).

turn(0, List) -> List;
turn(N, List) -> turn(N - 1, lists:reverse(List)).
