%% A traced call, which the engine has go through call/3.
%%
%% The engine traces no call that is made from here. So call/3 uses only BIFs: a library's own calls
%% could be traced, without end.
-module(unsend_tracing_calls).

-export([compile/1, test/2, load/0, call/3]).

-export_type([matcher/0]).

%% A specification of ETS for the object {Arguments, Caller}, which gives the actions to take.
%% The engine runs it too, for BIFs.
-opaque matcher() :: {ets:match_spec(), ets:comp_match_spec(), NeedsCaller :: boolean()}.

-define(NOT_SIMULATED, [caller_line, current_stacktrace, disable_trace, display, enable_trace,
                        get_seq_token, get_tcw, is_seq_trace, process_dump, set_seq_token, set_tcw,
                        silent, trace]).

-spec compile(term()) -> matcher().
compile([]) ->
    compile([{'_', [], []}]);
compile(Clauses) when length(Clauses) > 0 ->
    Spec = [translate_clause(Clause) || Clause <- Clauses],
    {Spec, ets:match_spec_compile(Spec), mentions({element, 2, '$_'}, Spec)};
compile(Counting) when Counting =:= restart; Counting =:= pause ->
    unsend_tracing:refuse("erlang:trace_pattern/3", Counting);
compile(_Other) ->
    error(badarg).

-spec translate_clause(term()) -> tuple().
translate_clause({Head, Guards, Body}) when is_list(Head) orelse is_atom(Head), length(Body) >= 0 ->
    {{Head, '_'}, translate(Guards), [[translate_action(Action) || Action <- Body]]};
translate_clause(_Other) ->
    error(badarg).

-spec translate_action(term()) -> term().
translate_action({Name}) when Name =:= return_trace; Name =:= exception_trace -> Name;
translate_action({message, Expression}) -> {{message, translate(Expression)}};
translate_action(Expression) -> {{ignored, translate(Expression)}}.

-spec translate(term()) -> term().
translate('$_') -> {element, 1, '$_'};
translate({caller}) -> {element, 2, '$_'};
translate({const, _} = Constant) -> Constant;
translate({Tuple}) when is_tuple(Tuple) -> {list_to_tuple(translate(tuple_to_list(Tuple)))};
translate(Call) when tuple_size(Call) > 0 ->
    [Name | Operands] = tuple_to_list(Call),
    _ = lists:member(Name, ?NOT_SIMULATED)
        andalso unsend_tracing:refuse("erlang:trace_pattern/3", Name),
    list_to_tuple([Name | translate(Operands)]);
translate([Head | Tail]) -> [translate(Head) | translate(Tail)];
translate(Map) when is_map(Map) -> maps:map(fun(_Key, Value) -> translate(Value) end, Map);
translate(Other) -> Other.

-spec mentions(term(), term()) -> boolean().
mentions(Part, Part) -> true;
mentions(Part, [Head | Tail]) -> mentions(Part, Head) orelse mentions(Part, Tail);
mentions(Part, Tuple) when is_tuple(Tuple) -> mentions(Part, tuple_to_list(Tuple));
mentions(Part, Map) when is_map(Map) -> mentions(Part, maps:values(Map));
mentions(_Part, _Other) -> false.

%% As erlang:match_spec_test/3.
-spec test(list(), term()) -> {ok, term(), [return_trace], []} | {error, [{error, string()}]}.
test(Args, Spec) ->
    try match(compile(Spec), Args) of
        [Actions] -> {ok, get_message(Actions), [return_trace || awaits_end(Actions)], []};
        [] -> {ok, false, [], []}
    catch
        error:badarg -> {error, [{error, "Invalid match specification"}]}
    end.

%% The engine cannot stop to compile call/3 as it enters it.
-spec load() -> ok.
load() -> call({?MODULE, load, true, [], []}, fun() -> ok end, []).

-spec call({module(), atom(), IsLocal :: boolean(), [unsend_runtime:setting()],
            [unsend_tracing_patterns:pattern()]}, function(), list()) -> term().
call({Module, Name, IsLocal, Settings, Patterns}, Callee, Args) ->
    Waiting = [{Setting, Actions}
               || {Session, _, #{call := true} = Flags} = Setting <- Settings,
                  not is_map_key(silent, Flags),
                  {Owner, Scope, _, Matcher} <- Patterns, Owner =:= Session,
                  Scope =:= local orelse not IsLocal,
                  Actions <- match(Matcher, Args),
                  report_call(Setting, {Module, Name, Args}, Actions)],
    if Waiting =:= [] -> apply(Callee, Args);
       true -> await_return(Waiting, {Module, Name, length(Args)}, Callee, Args)
    end.

-spec match(matcher(), list()) -> [list()].
match({_, Spec, NeedsCaller}, Args) ->
    Caller = NeedsCaller andalso find_caller(element(2, process_info(self(), current_stacktrace))),
    ets:match_spec_run_r([{Args, Caller}], Spec, []).

-spec find_caller(list()) -> mfa() | undefined.
find_caller([{?MODULE, _, _, _} | Frames]) -> find_caller(Frames);
find_caller([{Module, Name, Arity, _} | _]) -> {Module, Name, Arity};
find_caller([]) -> undefined.

%% Returns whether its end is to be reported too.
-spec report_call(unsend_runtime:setting(), tuple(), list()) -> boolean().
report_call({_, _, Flags} = Setting, {Module, Name, Args} = Call, Actions) ->
    Shown = if is_map_key(arity, Flags) -> {Module, Name, length(Args)}; true -> Call end,
    case get_message(Actions) of
        false -> ok;
        true -> unsend_runtime:send_trace(Setting, [call, Shown]);
        Extra -> unsend_runtime:send_trace(Setting, [call, Shown, Extra])
    end,
    awaits_end(Actions).

-spec get_message(list()) -> term().
get_message(Actions) -> hd(lists:reverse([Message || {message, Message} <- Actions], [true])).

-spec awaits_end(list()) -> boolean().
awaits_end(Actions) ->
    lists:member(return_trace, Actions) orelse lists:member(exception_trace, Actions).

-spec await_return(list(), mfa(), function(), list()) -> term().
await_return(Waiting, Function, Callee, Args) ->
    try apply(Callee, Args) of
        Value ->
            _ = [report_end(Setting, [return_from, Function, Value]) || {Setting, _} <- Waiting],
            Value
    catch
        Class:Reason:Stack ->
            _ = [report_end(Setting, [exception_from, Function, {Class, Reason}])
                 || {Setting, Actions} <- Waiting, lists:member(exception_trace, Actions)],
            erlang:raise(Class, Reason, [Frame || Frame <- Stack, element(1, Frame) =/= ?MODULE])
    end.

%% Tracing may have been turned off meanwhile.
-spec report_end(unsend_runtime:setting(), list()) -> ok.
report_end({Session, _, _}, Items) ->
    case lists:keyfind(Session, 1, unsend_runtime:mark(self(), '$tracing')) of
        {_, _, #{call := true}} = Setting -> unsend_runtime:send_trace(Setting, Items);
        _ -> ok
    end.
