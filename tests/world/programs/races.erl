%% Programs whose number of different runs is known.
-module(races).
-export([senders/1, readers/1, relayed/0, sleeper/0, hibernation/0, poller/0, last_first/2]).
-export([wake/1]).

%% N! runs.
senders(N) ->
    length(gather(N)).

%% 2^N runs: each reader comes before the writer or after it.
readers(N) ->
    Table = ets:new(shared, [public]),
    Me = self(),
    Jobs = [fun() -> ets:insert(Table, {key, 1}) end
            | lists:duplicate(N, fun() -> ets:lookup(Table, key) end)],
    Pids = [spawn(fun() -> Me ! {self(), Job()} end) || Job <- Jobs],
    [receive {Pid, Result} -> Result end || Pid <- Pids].

%% The first message is in the mailbox before the second is sent.
relayed() ->
    Me = self(),
    Relay = spawn(fun() -> receive go -> Me ! second end end),
    spawn(fun() -> Me ! first, Relay ! go end),
    receive Message -> first = Message end.

%% A long wait ends only when nothing else can move.
sleeper() ->
    Me = self(),
    spawn(fun() -> receive after 1000 -> Me ! late end end),
    spawn(fun() -> Me ! early end),
    receive Message -> early = Message end.

hibernation() ->
    Sleeper = spawn(erlang, hibernate, [?MODULE, wake, [self()]]),
    [spawn(fun() -> Sleeper ! Id end) || Id <- [1, 2]],
    receive Woken -> Woken end.

wake(Parent) ->
    receive First -> Parent ! First end.

poller() ->
    Me = self(),
    spawn(fun() -> Me ! done end),
    poll().

poll() ->
    receive done -> ok after 1 -> poll() end.

%% Crashes only if the last of N senders comes first in every round.
last_first(N, Rounds) ->
    false = lists:all(fun(First) -> First =:= N end, [hd(gather(N)) || _ <- lists:seq(1, Rounds)]).

gather(N) ->
    Me = self(),
    [receive Id -> Id end || _ <- [spawn(fun() -> Me ! Id end) || Id <- lists:seq(1, N)]].
