%% A random concurrent program. The seed decides what each process does; the schedule decides what
%% it sees, and each process keeps all that it saw.
-module(script).
-export([main/3, load_plug/0]).
-export([start/2, stop/1]).

%% Size is the number of operations in all. Features are keys of operations/1.
main(Seed, Size, Features) ->
    Choices = lists:append([operations(Feature) || Feature <- [messages | Features]]),
    {Script, _} = tree(Size, Choices, Seed),
    Table = case lists:member(code, Features) of
                true -> #{a => compile_plug(a), b => compile_plug(b)};
                false -> make_table(Features)
            end,
    run(Script, #{table => Table, pids => [self()], refs => []}, []).

load_plug() ->
    code:load_binary(plug, "plug.beam", compile_plug(a)).

compile_plug(Tag) ->
    Forms = [{attribute, 1, module, plug}, {attribute, 1, export, [{tag, 0}]},
             {function, 1, tag, 0, [{clause, 1, [], [], [{atom, 1, Tag}]}]}],
    {ok, plug, Binary} = compile:forms(Forms),
    Binary.

%% With write_concurrency, not even a traversal of two keys is a snapshot.
make_table([traversals | _]) ->
    Table = ets:new(shared, [public, {write_concurrency, true}]),
    ets:insert(Table, [{a, first}, {b, first}]),
    Table;
make_table([Feature | _]) when Feature =:= sockets; Feature =:= streams ->
    [Listener, Client] = [unsend_socket:open(tcp, inet) || _ <- "ab"],
    {ok, Port} = unsend_socket:bind(Listener, {{127, 0, 0, 1}, 0}),
    ok = unsend_socket:listen(Listener),
    ok = unsend_socket:connect(Client, {{127, 0, 0, 1}, Port}),
    {ok, Server} = unsend_socket:accept(Listener, poll),
    unsend_socket:close(Listener),
    #{a => Client, b => Server};
make_table(Features) ->
    lists:member(ets, Features) andalso ets:new(shared, [public]).

operations(messages) -> [send, send, send, take, take, take_tag];
operations(timeouts) -> [poll, wait];
operations(timers) -> [start_timer, cancel_timer];
operations(long) -> [sleep, wait_long, wait_long, start_long_timer, start_long_timer, cancel_timer];
operations(stalls) -> [wait_long, wait_long, wait_long, send];
operations(names) -> [register, register, unregister, whereis, registered, send_name];
operations(links) -> [link, unlink, trap, signal, kill, crash, alive];
operations(monitors) -> [monitor, monitor_name, demonitor, ask, crash];
operations(ets) -> [insert, lookup, count, list];
operations(dying) -> [link, link, kill, kill, trap, alive, monitor, own_name, own_table, whereis,
                      find_table];
operations(dice) -> [roll, roll];
operations(traversals) -> [insert, insert, insert, list, list, sweep];
operations(sockets) -> [write, write, write, read, await, once, active, hand_over, close];
operations(streams) -> [write, write, write, write, read, read, block, once, once];
operations(environment) -> [set_env, get_env, get_env, library];
operations(applications) -> [start_application, start_application, whereis, library];
operations(code) -> [load, load, call, call, call, delete];
operations(nodes) -> [start_node, start_node, stop_node, nodes, spawn_remote];
operations(inspection) -> [queue_length, dictionary, processes, print].

%% The first process starts two or three others, and goes on with a share of its own.
tree(Size, Choices, Seed0) ->
    {Extra, Seed1} = pick(2, Seed0),
    Share = Size div (3 + Extra),
    {Children, Seed2} = lists:mapfoldl(fun(_, Seed) -> child(Share, Choices, Seed) end,
                                       Seed1, lists:seq(1, 2 + Extra)),
    {Own, Seed3} = steps(Size - Share * (2 + Extra), Choices, Seed2),
    {Children ++ Own, Seed3}.

child(Size, Choices, Seed0) ->
    {Option, Seed1} = pick(4, Seed0),
    {Steps, Seed2} = steps(Size, Choices, Seed1),
    Options = [Wanted || {N, Wanted} <- [{0, link}, {1, monitor}],
                         N =:= Option, lists:member(Wanted, Choices)],
    {{spawn, Options, Steps}, Seed2}.

steps(Size, Choices, Seed) ->
    lists:mapfoldl(fun(_, Seed0) ->
                           {Which, Seed1} = pick(length(Choices), Seed0),
                           {Whom, Seed2} = pick(12, Seed1),
                           {Tag, Seed3} = pick(2, Seed2),
                           {{lists:nth(Which + 1, Choices), Whom, element(Tag + 1, {a, b})}, Seed3}
                   end, Seed, lists:seq(1, Size)).

pick(Count, Seed) ->
    Next = (Seed * 6364136223846793005 + 1442695040888963407) rem (1 bsl 64),
    {(Next bsr 33) rem Count, Next}.

run([], _Known, Seen) ->
    Seen;
run([{crash, _, a} | _], _Known, Seen) ->
    exit({crashed, length(Seen)});
run([Step | Rest], Known, Seen) ->
    Result = try act(Step, Known) catch error:Reason -> Reason end,
    run(Rest, learn(Result, Known), [Result | Seen]).

learn(Pid, #{pids := Pids} = Known) when is_pid(Pid) ->
    Known#{pids := Pids ++ [Pid || not lists:member(Pid, Pids)]};
learn(Ref, #{refs := Refs} = Known) when is_reference(Ref) ->
    Known#{refs := [Ref | Refs]};
learn({First, Second}, Known) ->
    learn(First, learn(Second, Known));
learn(_, Known) ->
    Known.

act({spawn, Options, Steps}, #{pids := Pids} = Known) ->
    spawn_opt(fun() -> run(Steps, Known#{pids := Pids ++ [self()], refs := []}, []) end, Options);
act({Operation, Whom, Tag}, #{pids := Pids, refs := Refs, table := Table}) ->
    act(Operation, lists:nth(Whom rem length(Pids) + 1, Pids), Tag, Refs, Table).

act(send, Pid, Tag, _, _) -> Pid ! {Tag, self()}, sent;
act(take, _, _, _, _) -> receive Any -> answer(Any) end;
act(take_tag, _, Tag, _, _) -> receive {Tag, _} = Message -> Message end;
act(poll, _, _, _, _) -> receive Any -> answer(Any) after 0 -> nothing end;
act(wait, _, Tag, _, _) -> receive {Tag, _} = Message -> Message after 10 -> timeout end;
act(start_timer, _, Tag, _, _) -> erlang:send_after(5, self(), {Tag, timer});
act(sleep, _, _, _, _) -> receive after 500 -> slept end;
act(wait_long, _, _, _, _) -> receive Any -> answer(Any) after 500 -> timeout end;
act(start_long_timer, Pid, Tag, _, _) -> erlang:send_after(500, Pid, {Tag, timer});
act(cancel_timer, _, _, [Ref | _], _) -> is_integer(erlang:cancel_timer(Ref));
act(register, Pid, Name, _, _) -> register(Name, Pid);
act(unregister, _, Name, _, _) -> unregister(Name);
act(whereis, _, Name, _, _) -> whereis(Name);
act(registered, _, _, _, _) -> lists:sort(registered());
act(send_name, _, Name, _, _) -> Name ! {Name, self()}, sent;
act(link, Pid, _, _, _) -> link(Pid);
act(unlink, Pid, _, _, _) -> unlink(Pid);
act(trap, _, Tag, _, _) -> process_flag(trap_exit, Tag =:= a);
act(signal, Pid, Tag, _, _) -> exit(Pid, Tag);
act(kill, Pid, a, _, _) -> exit(Pid, kill);
act(alive, Pid, _, _, _) when node(Pid) =:= node() -> is_process_alive(Pid);
act(monitor, Pid, _, _, _) -> monitor(process, Pid);
act(monitor_name, _, Name, _, _) -> monitor(process, Name);
act(demonitor, _, _, [Ref | _], _) -> demonitor(Ref, [info]);
act(ask, Pid, _, _, _) -> Pid ! {ask, monitor(process, Pid, [{alias, demonitor}])};
act(insert, _, Key, _, Table) -> ets:insert(Table, {Key, self()});
act(lookup, _, Key, _, Table) -> ets:lookup(Table, Key);
act(count, _, _, _, Table) -> ets:update_counter(Table, count, 1, {count, 0});
act(list, _, _, _, Table) -> lists:sort(ets:match_object(Table, '_'));
act(sweep, _, _, _, Table) -> ets:select_replace(Table, [{{'$1', first}, [], [{{'$1', swept}}]}]);
act(own_name, _, Name, _, _) -> register(Name, self());
act(own_table, _, Name, _, _) -> ets:new(Name, [named_table]);
act(find_table, _, Name, _, _) -> ets:whereis(Name) =/= undefined;
act(roll, Pid, _, _, _) -> Pid ! {element(rand:uniform(2), {a, b}), self()};
act(write, _, Tag, _, #{a := Client}) -> unsend_socket:send(Client, map_get(Tag, #{a => <<"a">>, b => <<"bc">>}));
act(read, _, _, _, #{b := Server}) -> unsend_socket:recv(Server, 0, poll);
act(block, _, _, _, #{b := Server}) -> prim_inet:recv(Server, 0);
act(await, _, _, _, #{b := Server}) -> unsend_socket:recv(Server, 0, 1);
act(once, _, _, _, #{b := Server}) -> unsend_socket:setopts(Server, [{active, once}]);
act(active, _, Tag, _, #{b := Server}) -> unsend_socket:setopts(Server, [{active, Tag =:= a}]);
act(hand_over, Pid, Tag, _, Sockets) -> unsend_port:connect(map_get(Tag, Sockets), Pid);
act(close, _, Tag, _, Sockets) -> unsend_socket:close(map_get(Tag, Sockets));
act(set_env, _, Tag, _, _) -> application:set_env(script, key, Tag);
act(get_env, _, _, _, _) -> application:get_env(script, key);
act(library, _, a, _, _) -> queue:to_list(queue:new());
act(library, _, b, _, _) -> gb_sets:size(gb_sets:new());
act(start_application, _, _, _, _) ->
    %% Not before the last spawn, since a search tries no other order of pids.
    receive after 500 -> ok end,
    _ = application:load({application, script, [{mod, {?MODULE, []}}]}),
    application:start(script) =:= ok;
act(load, _, Tag, _, Versions) -> code:load_binary(plug, "plug.beam", map_get(Tag, Versions));
act(call, _, _, _, _) -> plug:tag();
act(delete, _, _, _, _) -> code:delete(plug);
act(start_node, _, Tag, _, _) -> unsend:start_node(node_name(Tag));
act(stop_node, _, Tag, _, _) -> unsend:stop_node(node_name(Tag));
act(nodes, _, _, _, _) -> unsend:nodes();
act(spawn_remote, Pid, Tag, _, _) -> spawn(node_name(Tag), fun() -> Pid ! {Tag, self()} end);
act(queue_length, Pid, _, _, _) when node(Pid) =:= node() -> process_info(Pid, message_queue_len);
act(dictionary, Pid, _, _, _) when node(Pid) =:= node() -> process_info(Pid, dictionary);
act(processes, _, _, _, _) -> processes();
act(print, _, Tag, _, _) -> unsend:write(user, atom_to_binary(Tag));
act(_, _, _, _, _) -> skipped.

start(_Type, []) ->
    {ok, spawn_link(timer, sleep, [infinity])}.

stop(_State) -> ok.

answer({ask, Alias}) -> Alias ! {a, self()}, asked;
answer(Message) -> Message.

node_name(a) -> 'a@host';
node_name(b) -> 'b@host'.
