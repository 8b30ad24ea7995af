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
            Digest = digest(Module, Function, Args),
            unsend_probe:begin_event(Probe),
            unsend_probe:lock(Probe),
            {Known, Owner} = subject(Module, Function, Args),
            Outcome = unsend_probe:attempt(Probe, Module, Function, Args),
            remember(Module, Function, Args, Outcome),
            {Mode, Seen, Noted} = judge(Module, Function, Args, Known, Owner, Outcome),
            unsend_probe:note(Probe, {op, name(Module, Function), Mode, true, Seen, Digest, Noted}),
            unsend_probe:unlock(Probe),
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
    try {if is_atom(Table) -> ets:info(Table, id); true -> Table end, ets:info(Table, owner)} of
        {Id, Owner} when is_pid(Owner) -> {unsend_probe:is_known({ets, Id}), Owner};
        _ -> {true, none}
    catch
        error:badarg -> {true, none}
    end.

-spec remember(module(), atom(), list(), unsend_probe:outcome()) -> true.
remember(ets, new, _Args, {ok, Table}) ->
    ets:insert(?KNOWN, {{ets, ets:info(Table, id)}, true});
remember(_Module, new, _Args, {ok, Array}) ->
    ets:insert(?KNOWN, {{atomics, Array}, true});
remember(persistent_term, put, [Key, _], _) ->
    ets:insert(?KNOWN, {{persistent_term, Key}, true});
remember(_Module, _Function, _Args, _Outcome) ->
    true.

%% Unsend has fewer primitives for these than they have functions.
-spec name(module(), atom()) -> atom().
name(Module, _Function) when Module =:= atomics; Module =:= counters -> memory;
name(_Module, Function) -> Function.

%% Of the arguments that the primitive gets.
-spec digest(module(), atom(), list()) -> unsend_digest:digest() | list().
digest(Module, new, Args) when Module =:= atomics; Module =:= counters ->
    lists:sublist(Args, 1);
digest(counters, Function, [{_Kind, Array} | Args]) ->
    digest(atomics, Function, [Array | Args]);
digest(atomics, Subtract, [Array, Index, Amount])
  when is_integer(Amount), Subtract =:= sub orelse Subtract =:= sub_get ->
    unsend_digest:term([Array, Index, -Amount]);
digest(_Module, _Function, Args) ->
    unsend_digest:term(Args).

%% The mode of the note, the process that it saw, and its outcome.
-spec judge(module(), atom(), list(), boolean(), pid() | none, unsend_probe:outcome()) ->
          {mode(), pid() | none, unsend_probe:outcome()}.
judge(Module, Function, Args, true, Owner, Outcome) ->
    Seen = if Outcome =:= {ok, undefined} -> none;
              element(1, Outcome) =:= ok; Function =:= new -> Owner;
              true -> none
           end,
    {mode(Module, Function, length(Args), Outcome), Seen, primitive(Module, Function, Outcome)};
judge(persistent_term, _Function, _Args, false, _Owner, Outcome) ->
    {loose, none, Outcome};
judge(_Module, _Function, _Args, false, _Owner, Outcome) ->
    {input, none, Outcome}.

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
