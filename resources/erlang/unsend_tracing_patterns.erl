%% Which calls are traced. The node's setting {trace_patterns, Module}, which the engine reads at
%% each call of a traced process, is #{{Name, Arity} => [pattern()]}.
-module(unsend_tracing_patterns).

-export([set/4, info/3]).

-export_type([pattern/0]).

-type pattern() :: {Session :: term(), global | local, Source :: list(),
                    unsend_tracing_calls:matcher()}.

-if(?OTP_RELEASE >= 26).
-define(MEASURES, [call_memory, call_time, call_count]).
-else.
-define(MEASURES, [call_time, call_count]).
-endif.
-define(COUNTERS, [meta | ?MEASURES]).

-spec refuse(term()) -> no_return().
refuse(What) -> unsend_tracing:refuse("erlang:trace_pattern/3", What).

%% Returns the number of functions that it is about.
-spec set(term(), term(), term(), term()) -> non_neg_integer().
set(_Session, Event, Spec, []) when Event =:= send; Event =:= 'receive' ->
    _ = Spec =:= true orelse Spec =:= [] orelse refuse(Event),
    1;
set(_Session, on_load, Spec, _Flags) ->
    _ = Spec =:= false orelse refuse(on_load),
    0;
set(Session, {Module, Name, Arity} = Wanted, Spec, Flags)
  when is_atom(Module), is_atom(Name), is_integer(Arity) orelse Arity =:= '_', length(Flags) >= 0,
       Module =/= '_' orelse Name =:= '_', Name =/= '_' orelse Arity =:= '_' ->
    Scope = read_scope(Flags, Spec),
    Patterns = [{Session, Scope, Source, unsend_tracing_calls:compile(Source)}
                || Spec =/= false, Scope =/= counters,
                   Source <- [if Spec =:= true -> []; true -> Spec end]],
    _ = Module =:= '_' andalso Spec =/= false andalso refuse(Wanted),
    _ = Spec =/= false andalso Flags -- ?MEASURES =/= Flags andalso note_measured(true),
    Modules = if Module =:= '_' -> note_modules([]); true -> [Module] end,
    lists:sum([set(Session, Each, list_functions(Each, Name, Arity, Scope), Scope, Patterns)
               || Each <- Modules, erlang:module_loaded(Each)]);
set(_Session, _What, _Spec, _Flags) ->
    error(badarg).

-spec read_scope(list(), term()) -> global | local | counters.
read_scope(Flags, Spec) ->
    Counters = [Flag || Flag <- Flags, is_tuple(Flag) orelse lists:member(Flag, ?COUNTERS)],
    _ = [refuse(Flag) || Spec =/= false, Flag <- Counters, not lists:member(Flag, ?MEASURES)],
    case {lists:usort(Flags -- Counters), Counters} of
        {Scopes, []} when Scopes =:= []; Scopes =:= [global] -> global;
        {[local], _} -> local;
        {[], _} -> counters;
        _ -> error(badarg)
    end.

%% Nothing is measured, which a program can tell only by asking for the figures.
%% Returns whether it had turned on a measure before.
-spec note_measured(boolean()) -> boolean().
note_measured(Now) -> unsend_runtime:update_setting(measured, false, fun(Old) -> Old or Now end).

-spec list_functions(module(), atom(), arity() | '_', atom()) -> [{atom(), arity()}].
list_functions(Module, Name, Arity, Scope) ->
    [{N, A} || {N, A} <- Module:module_info(if Scope =:= global -> exports; true -> functions end),
               Name =:= '_' orelse Name =:= N, Arity =:= '_' orelse Arity =:= A].

%% Returns those that had a pattern before.
-spec note_modules([module()]) -> [module()].
note_modules(More) ->
    unsend_runtime:update_setting(traced_modules, [], fun(All) -> lists:usort(More ++ All) end).

-spec set(term(), module(), [{atom(), arity()}], atom(), [pattern()]) -> non_neg_integer().
set(Session, Module, Functions, Scope, Patterns) ->
    _ = Patterns =/= [] andalso Functions =/= [] andalso watch(Module, Functions, Scope),
    Replace = fun(Function, All) ->
                      Kept = [Old || {Owner, Kind, _, _} = Old <- maps:get(Function, All, []),
                                     Owner =/= Session
                                         orelse Patterns =:= [] andalso Kind =/= Scope],
                      case Patterns ++ Kept of
                          [] -> maps:remove(Function, All);
                          New -> All#{Function => New}
                      end
              end,
    _ = unsend_runtime:update_setting({trace_patterns, Module}, #{},
                                      fun(All) -> lists:foldl(Replace, All, Functions) end),
    length(Functions).

%% A BIF is seen only if it is an event.
-spec watch(module(), [{atom(), arity()}], atom()) -> ok.
watch(Module, Functions, Scope) ->
    Kinds = [case unsend_runtime:classify(Module, Name, Arity) of
                 event -> event;
                 erlang when Module =/= erlang -> erlang;
                 _ -> refuse({Module, Name, Arity})
             end || {Name, Arity} <- Functions],
    _ = note_modules([Module]),
    case lists:member(erlang, Kinds) of
        true ->
            ok = unsend_tracing_calls:load(),
            unsend_runtime:watch_calls(Module, Scope =:= local);
        false ->
            ok
    end.

-spec info(term(), term(), term()) -> tuple().
info(_Session, Event, match_spec) when Event =:= send; Event =:= 'receive' ->
    {match_spec, true};
info(_Session, on_load, Item) ->
    describe(Item, false);
info(Session, {Module, Name, Arity}, Item) when is_atom(Module), is_atom(Name), is_integer(Arity) ->
    _ = lists:member(Item, [all | ?MEASURES]) andalso note_measured(false)
        andalso unsend_tracing:refuse("erlang:trace_info/2", Item),
    case erlang:module_loaded(Module) andalso list_functions(Module, Name, Arity, local) of
        [Function] ->
            All = unsend_runtime:update_setting({trace_patterns, Module}, #{}, fun(Old) -> Old end),
            describe(Item, lists:keyfind(Session, 1, maps:get(Function, All, [])));
        _ ->
            setelement(2, describe(Item, false), undefined)
    end;
info(_Session, _What, _Item) ->
    error(badarg).

-spec describe(term(), pattern() | false) -> tuple().
describe(traced, {_, Scope, _, _}) ->
    {traced, Scope};
describe(match_spec, {_, _, Source, _}) ->
    {match_spec, Source};
describe(all, {_, _, _, _} = Pattern) ->
    {all, [describe(Item, Pattern)
           || Item <- [traced, match_spec, meta, meta_match_spec] ++ ?MEASURES]};
describe(Item, _Pattern) ->
    _ = lists:member(Item, [all, traced, match_spec, meta_match_spec | ?COUNTERS])
        orelse error(badarg),
    {Item, false}.
