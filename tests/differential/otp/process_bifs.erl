%% Looking at processes, their flags, group leaders and hibernation.
-module(process_bifs).

-include("probe.hrl").

main() ->
    apart([fun info/0, fun flags/0, fun hibernation/0, fun captured_output/0,
           fun devices/0, fun evaluated_receive/0]).

info() ->
    Self = self(),
    Pid = spawn(?MODULE, report_and_wait, [Self]),
    ready = next(),
    timer:sleep(5),
    ?SHOW(process_info(Pid, [registered_name, dictionary, status, trap_exit, message_queue_len])),
    ?SHOW(process_info(Pid, [initial_call, current_function, priority, links, error_handler, parent])),
    ?SHOW({process_info(Pid, registered_name), process_info(Self, status), process_info(Pid, [])}),
    ?SHOW([Item || {Item, _} <- process_info(Pid)]),
    ?SHOW([is_integer(N) || {_, N} <- process_info(Pid, [reductions, memory, heap_size, stack_size])]),
    ?SHOW({process_info(dead()), process_info(dead(), status)}),
    ?SHOW(process_info(Pid, unknown)),
    ?SHOW(process_info(name, status)),
    ?SHOW({lists:member(Pid, processes()), lists:member(dead(), processes())}).

flags() ->
    ?SHOW({process_flag(priority, high), process_flag(priority, normal)}),
    ?SHOW({process_flag(message_queue_data, off_heap), process_flag(sensitive, false)}),
    ?SHOW(process_flag(priority, urgent)),
    ?SHOW(process_flag(unknown, true)),
    ?SHOW({garbage_collect(), garbage_collect(self()), garbage_collect(dead()), erlang:yield()}).

hibernation() ->
    Pid = spawn(erlang, hibernate, [?MODULE, echo, [self()]]),
    timer:sleep(5),
    ?SHOW({Pid ! wake, next()}),
    ?SHOW(erlang:hibernate(?MODULE, echo, improper)).

captured_output() ->
    Console = group_leader(),
    Capture = spawn(?MODULE, capture, [[]]),
    group_leader(Capture, self()),
    io:format("one ~w~n", [1]),
    elsewhere(fun() -> io:put_chars("two") end),
    group_leader(Console, self()),
    ?SHOW({Capture ! {stop, self()}, next()}),
    ?SHOW(group_leader(name, self())),
    ?SHOW(group_leader(Console, dead())),
    ?SHOW(io:format(dead(), "lost", [])),
    ?SHOW(io:format(nobody, "lost", [])),
    ?SHOW(io:format("~w ~w", [one])),
    ?SHOW(io:put_chars(atom)).

devices() ->
    ?SHOW({whereis(user), whereis(standard_error), io:setopts(standard_error, [{encoding, unicode}])}),
    ?SHOW(register(user, self())),
    ?SHOW(try io:format("~w") catch error:_:Stack -> erlang:delete_element(4, hd(Stack)) end).

evaluated_receive() ->
    self() ! {a, 1},
    erlang:send_after(20, self(), {b, 2}),
    ?SHOW(evaluate("receive {b, N} -> N end.")),
    ?SHOW(evaluate("receive {a, N} when N > 1 -> N after 5 -> late end.")),
    ?SHOW(mailbox()).

evaluate(Text) ->
    {ok, Tokens, _} = erl_scan:string(Text),
    {ok, Expressions} = erl_parse:parse_exprs(Tokens),
    erl_eval:exprs(Expressions, []).

report_and_wait(Parent) ->
    put(key, value),
    Parent ! ready,
    idle().

echo(Parent) -> Parent ! next().

capture(Text) ->
    receive
        {io_request, From, Tag, Request} ->
            From ! {io_reply, Tag, ok},
            capture([Text, chars(Request)]);
        {stop, From} ->
            From ! iolist_to_binary(Text)
    end.

chars({put_chars, unicode, Chars}) -> Chars;
chars({put_chars, unicode, Module, Function, Args}) -> apply(Module, Function, Args).
