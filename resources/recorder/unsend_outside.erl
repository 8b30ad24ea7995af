%% Calls whose results replay takes from the recording.
-module(unsend_outside).

-export([outside/3, tracing/3, unportable/3, decode/3, pairs/1]).

-include("unsend_probe.hrl").

-import(unsend_probe, [attempt/4, conclude/1, note/2]).

%% A call that replay will not make: it is noted with its result.
-spec outside(module(), atom(), list()) -> term().
outside(Module, Function, Args) ->
    outside(Module, Module, Function, Args).

-spec tracing(erlang, atom(), list()) -> term().
tracing(Module, Function, Args) ->
    outside(Module, unsend_tracers, Function, Args).

-spec outside(module(), Doer :: module(), atom(), list()) -> term().
outside(Module, Doer, Function, Args) ->
    case get(?PROBE) of
        #probe{} = Probe ->
            _ = unsend_probe:maybe_delay(Probe),
            Outcome = attempt_outside(Probe, Doer, Function, Args),
            _ = seq_trace:set_token([]),
            note(Probe, {call, Module, Function, Args, Outcome}),
            conclude(Outcome);
        _ ->
            erlang:apply(Doer, Function, Args)
    end.

%% A pure function that shows what differs from one Erlang to the next: the order of a map, or the
%% identity of a reference. It is noted only if its arguments have any such thing.
-spec unportable(module(), atom(), list()) -> term().
unportable(Module, Function, Args) ->
    case get(?PROBE) of
        #probe{} = Probe ->
            case unsend_terms:is_portable(Module, Function, Args) of
                true ->
                    erlang:apply(Module, Function, Args);
                false ->
                    Call = [Module, Function, Args],
                    Outcome = attempt_outside(Probe, unsend_terms, evaluate, Call),
                    note(Probe, {unportable, Module, Function, Args, Outcome}),
                    conclude(Outcome)
            end;
        _ ->
            erlang:apply(Module, Function, Args)
    end.

%% The same for a binary that may hold a closure, or an atom that exists only in Unsend.
-spec decode(erlang, binary_to_term, list()) -> term().
decode(Module, Function, Args) ->
    case get(?PROBE) of
        #probe{} = Probe ->
            Outcome = attempt_outside(Probe, Module, Function, Args),
            _ = unsend_terms:decodes_alike(Outcome)
                orelse note(Probe, {unportable, Module, Function, Args, Outcome}),
            conclude(Outcome);
        _ ->
            erlang:apply(Module, Function, Args)
    end.

%% What a map generator goes through. Unsend gets that from maps:to_list/1.
-spec pairs(term()) -> [{term(), term()}].
pairs(Map) when is_map(Map) ->
    Pairs = unsend_terms:generate(Map),
    _ = case {get(?PROBE), unsend_terms:is_portable(maps, to_list, [Map])} of
            {#probe{} = Probe, false} ->
                note(Probe, {unportable, maps, to_list, [Map], {ok, Pairs}});
            _ ->
                ok
        end,
    Pairs;
pairs(Iterator) ->
    try unsend_probe:apply(maps, to_list, [Iterator])
    catch error:_ -> error({bad_generator, Iterator})
    end.

%% The function must not see the stand-ins of unsend_funs, and may return funs that need one.
-spec attempt_outside(unsend_probe:probe(), module(), atom(), list()) -> unsend_probe:outcome().
attempt_outside(Probe, Module, Function, Args) ->
    Originals = unsend_terms:map_funs(fun unsend_funs:original/1, Args),
    unsend_terms:map_funs(fun stand_in/1, attempt(Probe, Module, Function, Originals)).

-spec stand_in(function()) -> function().
stand_in(Fun) ->
    case {erlang:fun_info(Fun, type), erlang:fun_info_mfa(Fun)} of
        {{type, external}, {M, F, Arity}} when M =/= unsend_funs ->
            unsend_probe:make_fun(M, F, Arity);
        _ ->
            Fun
    end.
