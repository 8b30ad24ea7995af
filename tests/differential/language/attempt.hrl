%% The programs here make no effect, so tests/vm runs them too, on a machine without a world.
-compile([nowarn_unused_vars, nowarn_shadow_vars, nowarn_export_vars, nowarn_unused_function]).
-export([main/0, id/1]).

%% The value of an expression, or its exception. Its variables are its own.
-define(TRY(Expression), attempt(fun() -> Expression end)).

%% Hides a value from erlc's optimizer.
-define(ID(Value), ?MODULE:id(Value)).

id(Value) -> Value.

attempt(Fun) ->
    try Fun()
    catch Class:Reason -> {Class, Reason}
    end.

%% Notes the order of evaluation.
note(Value) ->
    put(notes, [Value | take_notes()]),
    Value.

notes() -> lists:reverse(take_notes()).

take_notes() ->
    case erase(notes) of
        undefined -> [];
        Notes -> Notes
    end.
