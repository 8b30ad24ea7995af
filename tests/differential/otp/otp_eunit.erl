%% eunit prints the same as in erl for fixtures, generators, timeouts and failures.
-module(otp_eunit).

-include_lib("eunit/include/eunit.hrl").
-include("probe.hrl").

%% Stack traces name the file as erlc does when it is run in this folder.
-file("otp_eunit.erl", 1).

main() ->
    apart([fun passing/0, fun failing/0, fun whole_module/0]).

passing() ->
    ?SHOW(eunit:test([fun passes/0, fixtures(), {generator, fun generated/0}])).

failing() ->
    ?SHOW(eunit:test([fun passes/0, {"named", fun fails/0}, fun prints_and_fails/0])),
    ?SHOW(eunit:test({setup, fun no_setup/0, [fun passes/0]})),
    ?SHOW(eunit:test(failing_generators())),
    ?SHOW(eunit:test(no_such_module)).

whole_module() ->
    ?SHOW(eunit:test(?MODULE)).

passes() -> ?assertMatch([_ | _], "text").

fails() -> ?assertEqual(1, length(mailbox())).

no_setup() -> exit(no_database).

prints_and_fails() ->
    io:format("captured"),
    throw(thrown).

fixtures() ->
    {foreach, fun() -> ets:new(t, [public]) end, fun ets:delete/1,
     [fun(T) -> ?_assert(ets:insert_new(T, {key})) end || _ <- [1, 2]]}.

generated() ->
    {inparallel, [{timeout, 1, ?_assertError(badarg, list_to_atom(N))} || N <- [1, 2, 3]]}.

failing_generators() ->
    [?_assert(mailbox() =/= []), {"titled", ?_test(1 = length(mailbox()))},
     {setup, fun mailbox/0, fun(Messages) -> [?_assertThrow(thrown, length(Messages))] end},
     [?_assertEqual(N, length(mailbox())) || N <- [0, 1]]].

simple_test() -> passes().

generator_test_() -> {spawn, fixtures()}.
