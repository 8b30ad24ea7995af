-module(choices).
-export([main/0, senders/1, late/0, name/0, both/0, stray/0, impatient/0]).

-spec main() -> first | second.
main() ->
    Main = self(),
    spawn(fun() -> Main ! first end),
    spawn(fun() -> Main ! second end),
    receive Winner -> io:format("~w won~n", [Winner]), Winner end.

%% N! runs, each with a result of its own.
-spec senders(pos_integer()) -> [pos_integer()].
senders(N) ->
    Main = self(),
    [spawn(fun() -> Main ! Id end) || Id <- lists:seq(1, N)],
    [receive Id -> Id end || _ <- lists:seq(1, N)].

%% Fails in one run of 24.
-spec late() -> true.
late() -> true = senders(4) =/= [4, 3, 2, 1].

-spec name() -> boolean().
name() ->
    spawn(fun() -> register(late, self()), receive stop -> ok end end),
    is_pid(whereis(late)).

%% No single race changes the result.
-spec both() -> boolean().
both() ->
    Winners = [in_a_process(fun main/0) || _ <- [1, 2]],
    Winners =:= [second, second].

in_a_process(Fun) ->
    Main = self(),
    Pid = spawn(fun() -> Main ! {self(), Fun()} end),
    receive {Pid, Result} -> Result end.

-spec stray() -> ok.
stray() ->
    spawn(fun() -> receive never -> ok end end),
    ok.

-spec impatient() -> answer | timeout.
impatient() ->
    Main = self(),
    spawn(fun() -> Main ! answer end),
    receive Answer -> Answer after 500 -> timeout end.
