%% Shows, and passes on, what the BEAM has in its own way: identities, orders and compiled forms.
-module(unportable).
-export([main/0]).

main() ->
    [io:format("~w~n", [Part()])
     || Part <- [fun references/0, fun funs/0, fun patterns/0, fun dictionary/0, fun maps/0,
                 fun ports/0, fun flags/0, fun stacks/0]],
    {_, Stack} = process_info(self(), current_stacktrace),
    {[Module || {Module, _, _, _} <- Stack], process_info(self(), current_function),
     io:printable_range(), lists:flatten(io_lib:format("~tp", [[955]]))}.

next() -> receive Message -> Message end.

%% The last process makes the first reference.
references() ->
    Self = self(),
    Makers = [spawn(fun() -> next(), Self ! {make_ref(), I} end) || I <- lists:seq(1, 8)],
    Made = [begin Maker ! go, next() end || Maker <- lists:reverse(Makers)],
    [{Ref, _} | _] = Made,
    Foreign = monitor(process, group_leader()),
    io:format("~w~n", [Foreign < make_ref()]),
    {[I || {_, I} <- lists:sort(Made)], [I || {_, I} <- dict:to_list(dict:from_list(Made))],
     list_to_ref(ref_to_list(Ref)) =:= Ref, binary_to_term(term_to_binary(Ref)) =:= Ref}.

funs() ->
    Self = self(),
    Closure = binary_to_term(term_to_binary(fun() -> Self end)),
    application:set_env(unportable, funs, #{zebra_key => fun io:format/2, apple_key => Closure}),
    maps:foreach(fun(Key, _) -> io:format("~w~n", [Key]) end, #{zebra_key => 1, apple_key => 2}),
    Wide = erlang:make_fun(nowhere, wide, 8),
    {Closure() =:= Self, fun io:format/2 =:= erlang:make_fun(io, format, 2),
     binary_to_term(term_to_binary(fun io:format/2)) =:= fun io:format/2,
     (binary_to_term(term_to_binary(fun erlang:send/2)))(Self, decoded), next(),
     erlang:fun_info(fun io:format/2, name), lists:map(fun os:getenv/1, ["HOME"]),
     try Wide(1, 2, 3, 4, 5, 6, 7, 8) catch error:Reason -> Reason end}.

patterns() ->
    {ok, Expression} = re:compile("a+"),
    self() ! {binary:compile_pattern(<<"a">>), Expression},
    application:set_env(unportable, patterns, next()),
    {ok, {Pattern, Kept}} = application:get_env(unportable, patterns),
    {binary:split(<<"bab">>, Pattern), re:run("baab", Kept)}.

dictionary() ->
    [put(Key, 1) || Key <- [zebra, apple, {1, 2}, 7, "text"]],
    logger:set_process_metadata(#{request => 7}),
    {get(), get_keys(), get_keys(1), erase()}.

-if(?OTP_RELEASE >= 27).
maps() ->
    Map = #{zebra_key => 1, apple_key => 2, mango_key => 3},
    {[Key || Key := _ <- Map], [Key || Key := _ <- maps:iterator(Map)], json:encode(Map)}.
-else.
maps() ->
    maps:values(maps:from_list([{make_ref(), I} || I <- lists:seq(1, 40)])).
-endif.

ports() ->
    Port = open_port({spawn, "cat"}, []),
    Monitor = monitor(port, Port),
    port_close(Port),
    receive {'DOWN', Monitor, port, Port, Reason} -> Reason end.

flags() ->
    Heap = {max_heap_size, #{size => 1000, error_logger => false}},
    spawn_opt(fun() -> length(lists:seq(1, 100000)) end, [monitor, Heap]),
    Killed = element(5, next()),
    spawn_monitor(fun() -> process_flag(sensitive, true), self() ! secret, exit(next()) end),
    {Killed, element(5, next())}.

stacks() ->
    Sleeper = spawn(fun() -> timer:sleep(infinity) end),
    timer:sleep(20),
    {_, Stack} = process_info(Sleeper, current_stacktrace),
    [{Module, Function} || {Module, Function, _, _} <- Stack].
