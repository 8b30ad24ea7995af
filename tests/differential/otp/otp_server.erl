%% gen_server, with sys and proc_lib.
-module(otp_server).
-behaviour(gen_server).

-include("probe.hrl").

main() ->
    apart([fun calls/0, fun failures/0, fun other_registries/0]).

calls() ->
    {ok, Pid} = gen_server:start({local, server}, ?MODULE, {ok, 0}, []),
    ?SHOW(gen_server:start({local, server}, ?MODULE, {ok, 0}, [])),
    ?SHOW({gen_server:cast(server, {add, 2}), Pid ! {add, 3}, gen_server:call(server, get)}),
    ?SHOW(gen_server:call(server, ignore, 10)),
    ?SHOW(gen_server:call(nobody, get)),
    ?SHOW(gen_server:receive_response(gen_server:send_request(server, get), 1000)),
    ?SHOW({gen_server:call(server, {then, hibernate}), gen_server:call(server, {then, {continue, 10}})}),
    ?SHOW({sys:get_state(server), sys:replace_state(server, fun(N) -> -N end)}),
    ?SHOW({sys:suspend(server), catch gen_server:call(server, get, 10), sys:resume(server)}),
    ?SHOW({element(2, sys:get_status(server)), proc_lib:translate_initial_call(Pid)}),
    ?SHOW({sys:trace(server, true), gen_server:cast(server, {add, 1}), sys:trace(server, false)}),
    ?SHOW({gen_server:stop(server), whereis(server)}).

failures() ->
    logger:set_primary_config(level, none),
    ?SHOW([gen_server:start(?MODULE, Result, []) || Result <- [ignore, {stop, why}, bad]]),
    ?SHOW(gen_server:start(?MODULE, slow, [{timeout, 10}])),
    {ok, Pid} = gen_server:start(?MODULE, {ok, 0}, []),
    ?SHOW(gen_server:call(Pid, unknown)),
    {ok, {_, _} = Impatient} = gen_server:start_monitor(?MODULE, {ok, 0, 1}, []),
    ?SHOW(finish(Impatient)),
    ?SHOW(proc_lib:start(proc_lib, init_ack, [acknowledged])),
    ?SHOW(proc_lib:start(erlang, exit, [why])).

other_registries() ->
    ?SHOW({gen_server:start({global, name}, ?MODULE, {ok, 1}, []), gen_server:call({global, name}, get)}),
    ?SHOW({global:register_name(name, self()), global:registered_names()}),
    ?SHOW({gen_server:stop({via, global, name}), global:trans({resource, self()}, fun() -> held end)}),
    {ok, _} = pg:start_link(scope),
    Member = spawn(fun idle/0),
    ?SHOW({pg:join(scope, group, [self(), Member]), pg:get_members(scope, group), pg:which_groups(scope)}),
    ?SHOW({pg:leave(scope, group, self()), pg:leave(scope, group, self()), exit(Member, kill)}),
    ?SHOW({timer:sleep(10), pg:get_local_members(scope, group)}).

init(slow) -> idle();
init(Result) -> Result.

handle_call(get, _From, N) -> {reply, N, N};
handle_call(ignore, _From, N) -> {noreply, N};
handle_call({then, Action}, _From, N) -> {reply, ok, N, Action}.

handle_cast({add, M}, N) -> {noreply, N + M}.

handle_info(timeout, N) -> {stop, timed_out, N};
handle_info(Message, N) -> handle_cast(Message, N).

handle_continue(M, N) -> {noreply, N + M}.
