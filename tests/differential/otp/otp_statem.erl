%% gen_statem with its timeouts, and gen_event.
-module(otp_statem).

-include("probe.hrl").

main() ->
    apart([fun door/0, fun events/0]).

door() ->
    {ok, Door} = gen_statem:start_link(?MODULE, {door, self()}, []),
    ?SHOW({gen_statem:cast(Door, walk), gen_statem:call(Door, open)}),
    ?SHOW([next() || _ <- lists:seq(1, 5)]),
    ?SHOW({sys:get_state(Door), gen_statem:stop(Door)}).

events() ->
    logger:set_primary_config(level, none),
    {ok, Manager} = gen_event:start_link(),
    ?SHOW({gen_event:add_handler(Manager, {?MODULE, 1}, 0), gen_event:add_sup_handler(Manager, ?MODULE, 10)}),
    ?SHOW({gen_event:notify(Manager, 1), gen_event:sync_notify(Manager, 2), gen_event:which_handlers(Manager)}),
    ?SHOW({gen_event:call(Manager, ?MODULE, total), gen_event:delete_handler(Manager, {?MODULE, 1}, done)}),
    ?SHOW({gen_event:notify(Manager, not_a_number), next(), gen_event:stop(Manager)}).

init({door, Watcher}) -> {ok, closed, Watcher};
init(Total) -> {ok, Total}.

callback_mode() -> [state_functions, state_enter].

closed(enter, _From, Watcher) -> tell(Watcher, closed);
closed(cast, walk, _Watcher) -> {keep_state_and_data, postpone};
closed({call, From}, open, Watcher) ->
    {next_state, open, Watcher, [{reply, From, ok}, {state_timeout, 40, close}, {{timeout, bell}, 1, ring}]}.

open(state_timeout, close, Watcher) -> {next_state, closed, Watcher};
open(enter, _From, Watcher) -> tell(Watcher, open);
open(_Type, Event, Watcher) -> tell(Watcher, Event).

tell(Watcher, What) ->
    Watcher ! What,
    keep_state_and_data.

handle_event(N, Total) -> {ok, Total + N}.

handle_call(total, Total) -> {ok, Total, Total}.
