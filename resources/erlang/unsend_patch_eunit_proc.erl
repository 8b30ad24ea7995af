%% A test that fails under eunit:test/1 is a failure too. The functions that run a test stay OTP's,
%% as they are in the stacks that eunit prints.
-module(unsend_patch_eunit_proc).

-export([message_insulator/2, message_super/3]).

%% The fields of eunit's #procstate{}.
-define(ID, 3).
-define(SUPER, 4).
-define(INSULATOR, 5).

%% Runs in the test's process.
-spec message_insulator(tuple(), tuple()) -> term().
message_insulator(News, State) ->
    Id = element(?ID, State),
    _ = counts() andalso note(Id, News),
    element(?INSULATOR, State) ! {child, self(), Id, News}.

-spec message_super(list(), tuple(), tuple()) -> term().
message_super(Id, News, State) ->
    _ = element(1, News) =:= cancel andalso counts() andalso note(Id, News),
    element(?SUPER, State) ! {status, Id, News}.

%% One of unsend_test's tests may run others that are meant to fail.
-spec counts() -> boolean().
counts() ->
    not unsend:is_recorded() andalso not unsend_test:is_running().

-spec note(list(), tuple()) -> term().
note(Id, {'begin', test, Facts}) ->
    {source, {Module, Function, _}} = lists:keyfind(source, 1, Facts),
    persistent_term:put({?MODULE, Id}, {unsend_test:name(Module, Function), self()});
note(Id, {'end', {error, Ending}, _Time}) ->
    fail(Id, Ending);
note(Id, {'end', _Status, _Time}) ->
    persistent_term:erase({?MODULE, Id});
note(Id, {cancel, {timeout, #{stacktrace := Stack}}}) ->
    fail(Id, {exit, timeout, Stack});
note(_Id, {cancel, {blame, _}}) ->
    ok;
note(Id, {cancel, Cause}) ->
    fail(Id, {exit, Cause, []});
note(_Id, _News) ->
    ok.

%% What cancels a group has no test's name.
-spec fail(list(), unsend_test:ending()) -> boolean().
fail(Id, Ending) ->
    {Name, Pid} = persistent_term:get({?MODULE, Id}, {<<"eunit">>, self()}),
    unsend:test({failed, Name, Pid, Ending}),
    persistent_term:erase({?MODULE, Id}).
