-module(steps).
-export([main/0, count/1]).

-record(point, {x, y}).

main() ->
    A = double(2),
    Squares = lists:map(fun(N) ->
                            N * N
                        end, [A, 5]),
    Point = #point{x = A, y = Squares},
    io:format("~w~n", [Squares]),
    {done, Point}.

double(X) ->
    Y = X * 2,
    Y.

count(0) ->
    done;
count(N) ->
    Next = N - 1,
    count(Next).
