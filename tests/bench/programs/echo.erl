%% N round trips of a small integer, which takes no memory of its own. Messages: 2*N.
-module(echo).
-export([main/1, echo/1]).

main(N) -> call(spawn(?MODULE, echo, [self()]), N).

call(_, 0) -> done;
call(Echo, N) ->
    Echo ! N,
    receive N -> call(Echo, N - 1) end.

echo(Caller) ->
    receive N -> Caller ! N, echo(Caller) end.
