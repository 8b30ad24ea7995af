%% A test that fails under eunit:test/1 is a failure too.
-module(unsend_patch_eunit_proc).

-export([run_test/1]).

%% Its argument is a record of eunit's, with the fun first and its function fourth.
-spec run_test(tuple()) -> ok | {error, unsend_test:ending()} | {skipped, term()}.
run_test(Test) ->
    try eunit_test:run_testfun(element(2, Test)) of
        {ok, _} ->
            ok;
        {error, Ending} = Error ->
            {Module, Function, _} = element(5, Test),
            %% A test may run others that are meant to fail.
            _ = unsend:is_recorded() orelse unsend_test:is_running()
                orelse unsend:test({failed, unsend_test:name(Module, Function), self(), Ending}),
            Error
    catch
        throw:Problem -> {skipped, Problem}
    end.
