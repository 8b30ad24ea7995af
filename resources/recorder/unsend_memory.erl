%% Calls on shared memory: ETS, atomics, counters and persistent_term. Their notes are those of
%% unsend_effects.
-module(unsend_memory).

-export([call/3]).

-include("unsend_probe.hrl").

-type mode() :: exact | unordered | loose | input.

-spec call(module(), atom(), list()) -> term().
call(Module, Function, Args) ->
    case get(?PROBE) of
        #probe{} = Probe ->
            unsend_probe:begin_event(Probe),
            unsend_probe:lock(),
            {Known, Owner} = subject(Module, Function, Args),
            Outcome = unsend_probe:attempt(Probe, Module, Function, Args),
            remember(Module, Function, Args, Outcome),
            unsend_probe:note(Probe, entry(Module, Function, Args, Known, Owner, Outcome)),
            unsend_probe:unlock(),
            unsend_probe:conclude(Outcome);
        _ ->
            apply(Module, Function, Args)
    end.

%% Whether replay will have what the call is about, and who owns that.
-spec subject(module(), atom(), list()) -> {boolean(), pid() | none}.
subject(ets, new, [Name, Options]) ->
    case catch lists:member(named_table, Options) of
        true -> table(Name);
        _ -> {true, none}
    end;
subject(ets, Continue, [_]) when Continue =:= select; Continue =:= select_reverse;
                                 Continue =:= match; Continue =:= match_object ->
    {false, none};
subject(ets, _Function, [Table | _]) ->
    table(Table);
subject(persistent_term, Function, [Key | _]) ->
    {Function =:= put orelse unsend_probe:is_known({persistent_term, Key}), none};
subject(_Module, Function, [Array | _]) when Function =/= new ->
    {unsend_probe:is_known({atomics, Array}), none};
subject(_Module, _Function, _Args) ->
    {true, none}.

-spec table(term()) -> {boolean(), pid() | none}.
table(Table) ->
    try {ets:info(Table, id), ets:info(Table, owner)} of
        {Id, Owner} when is_pid(Owner) -> {unsend_probe:is_known({ets, Id}), Owner};
        _ -> {true, none}
    catch
        error:badarg -> {true, none}
    end.

-spec remember(module(), atom(), list(), unsend_probe:outcome()) -> true.
remember(ets, new, _Args, {ok, Table}) -> ets:insert(?KNOWN, {{ets, ets:info(Table, id)}});
remember(_Module, new, _Args, {ok, Array}) -> ets:insert(?KNOWN, {{atomics, Array}});
remember(persistent_term, put, [Key, _], _) -> ets:insert(?KNOWN, {{persistent_term, Key}});
remember(_Module, _Function, _Args, _Outcome) -> true.

-spec entry(module(), atom(), list(), boolean(), pid() | none, unsend_probe:outcome()) -> tuple().
entry(Module, Function, Args, Known, Owner, Outcome) ->
    %% Unsend has fewer primitives for these than they have functions.
    Name = if Module =:= atomics; Module =:= counters -> memory; true -> Function end,
    case {Known, Module} of
        {true, _} ->
            Seen = if Outcome =:= {ok, undefined} -> none;
                      element(1, Outcome) =:= ok; Function =:= new -> Owner;
                      true -> none
                   end,
            {op, Name, mode(Module, Function, length(Args), Outcome), true, Seen, [],
             primitive(Module, Function, Outcome)};
        {false, persistent_term} ->
            {op, Name, loose, true, none, [], Outcome};
        {false, _} ->
            {op, Name, input, true, none, [], Outcome}
    end.

-spec primitive(module(), atom(), unsend_probe:outcome()) -> unsend_probe:outcome().
primitive(counters, new, {ok, {_Kind, Array}}) -> {ok, Array};
primitive(_Module, _Function, Outcome) -> Outcome.

-spec mode(module(), atom(), arity(), unsend_probe:outcome()) -> mode().
mode(_Module, _Function, _Arity, Outcome) when element(1, Outcome) =/= ok;
                                               Outcome =:= {ok, undefined} ->
    exact;
mode(ets, Function, Arity, _Outcome) ->
    Searches = lists:member(Function, [select, select_reverse, match, match_object]),
    Walks = lists:member(Function, [first, last, next, prev, first_lookup, last_lookup, next_lookup,
                                    prev_lookup, slot, info, all]),
    if Function =:= tab2list; Searches, Arity =:= 2 -> unordered;
       Searches; Walks -> loose;
       true -> exact
    end;
mode(_Module, Function, Arity, _Outcome) when Function =:= info; Arity =:= 0 ->
    loose;
mode(_Module, _Function, _Arity, _Outcome) ->
    exact.
