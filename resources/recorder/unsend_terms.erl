%% Terms on their way from the BEAM to Unsend.
-module(unsend_terms).

-export([encode/1, map_funs/2, open_record/1, pid_number/1]).
-export([is_portable/3, decodes_alike/1, evaluate/3, generate/1]).

-include("unsend_probe.hrl").

%% What is left of the types, in a guard that every release compiles.
-define(IS_RECORD(T),
        not (is_atom(T) orelse is_number(T) orelse is_bitstring(T) orelse is_list(T)
             orelse is_pid(T) orelse is_port(T) orelse is_reference(T) orelse is_function(T))).

%% A closure means nothing outside this BEAM, so it becomes a token that tells it from others.
-spec encode([term()]) -> binary().
encode(Terms) ->
    term_to_binary([map_funs(fun encode_fun/1, Term) || Term <- Terms], [{minor_version, 2}]).

-spec encode_fun(function()) -> term().
encode_fun(Fun) ->
    case erlang:fun_info(Fun, type) of
        {type, external} ->
            unsend_funs:original(Fun);
        {type, local} ->
            {'$unsend_fun', erlang:md5(term_to_binary(Fun)), element(2, erlang:fun_info(Fun, arity))}
    end.

%% A term that has no fun is not copied.
-spec map_funs(fun((function()) -> term()), term()) -> term().
map_funs(Change, Term) ->
    case has_fun(Term) of
        true -> rebuild(Change, Term);
        false -> Term
    end.

%% Each entry of the trace is searched, so the common types have a way that calls no fun.
-spec has_fun(term()) -> boolean().
has_fun([Head | Tail]) -> has_fun(Head) orelse has_fun(Tail);
has_fun(Tuple) when is_tuple(Tuple) -> has_fun(Tuple, tuple_size(Tuple));
has_fun(Term) when is_atom(Term); is_number(Term); is_pid(Term); is_reference(Term) -> false;
has_fun(Term) -> any(fun is_function/1, Term).

-spec has_fun(tuple(), non_neg_integer()) -> boolean().
has_fun(_Tuple, 0) -> false;
has_fun(Tuple, Index) -> has_fun(element(Index, Tuple)) orelse has_fun(Tuple, Index - 1).

-spec rebuild(fun((function()) -> term()), term()) -> term().
rebuild(Change, [Head | Tail]) -> [rebuild(Change, Head) | rebuild(Change, Tail)];
rebuild(Change, Tuple) when is_tuple(Tuple) -> list_to_tuple(rebuild(Change, tuple_to_list(Tuple)));
rebuild(Change, Map) when is_map(Map) ->
    %% Only BIFs: maps:to_list/1 may be instrumented, and would come back here.
    maps:from_list(rebuild(Change, lists:zip(maps:keys(Map), maps:values(Map))));
rebuild(Change, Fun) when is_function(Fun) -> Change(Fun);
rebuild(Change, Record) when ?IS_RECORD(Record) ->
    [Definition | Values] = open_record(Record),
    close_record(Record, Definition, rebuild(Change, Values));
rebuild(Change, Term) -> rebuild_record(Change, Term).

-spec is_native_record(term()) -> boolean().
-spec record_values(term()) -> list().
-spec rebuild_record(fun((function()) -> term()), term()) -> term().
-if(?OTP_RELEASE >= 29).
is_native_record(Term) -> is_record(Term).

record_values(Term) ->
    [records:get(Field, Term) || is_record(Term), Field <- records:get_field_names(Term)].

rebuild_record(Change, Record) when is_record(Record) ->
    Fields = lists:zip(records:get_field_names(Record), rebuild(Change, record_values(Record))),
    records:update(Record, '_', '_', maps:from_list(Fields));
rebuild_record(_Change, Term) ->
    Term.
-else.
is_native_record(_Term) -> false.
record_values(_Term) -> [].
rebuild_record(_Change, Term) -> Term.
-endif.

-spec any(fun((term()) -> boolean()), term()) -> boolean().
any(_Test, Term) when is_atom(Term); is_number(Term); is_bitstring(Term); Term =:= [] ->
    false;
any(Test, Term) ->
    Test(Term) orelse any_inside(Test, Term).

-spec any_inside(fun((term()) -> boolean()), term()) -> boolean().
any_inside(Test, [Head | Tail]) -> any(Test, Head) orelse any(Test, Tail);
any_inside(Test, Tuple) when is_tuple(Tuple) -> any(Test, tuple_to_list(Tuple));
any_inside(Test, Map) when is_map(Map) -> any(Test, maps:keys(Map) ++ maps:values(Map));
any_inside(Test, Record) when ?IS_RECORD(Record) -> any(Test, tl(open_record(Record)));
any_inside(Test, Term) -> any(Test, record_values(Term)).

%% The definition of a native record of OTP 29, as Unsend has it, and then its values.
-spec open_record(term()) -> [term(), ...].
open_record(Record) ->
    [Module, Name, Exported, Fields] = [reflect(Part, [Record])
                                        || Part <- [get_module, get_name, is_exported,
                                                    get_field_names]],
    [{Module, Name, Exported, list_to_tuple(Fields)}
     | [reflect(get, [Field, Record]) || Field <- Fields]].

-spec close_record(term(), tuple(), list()) -> term().
close_record(Record, {Module, Name, _, Fields}, Values) ->
    Changes = maps:from_list(lists:zip(tuple_to_list(Fields), Values)),
    reflect(update, [Record, Module, Name, Changes]).

-spec reflect(atom(), list()) -> term().
reflect(Function, Args) ->
    apply(records, Function, Args).

%% The number under which Unsend reads a pid.
-spec pid_number(pid()) -> non_neg_integer().
pid_number(Pid) ->
    Bytes = term_to_binary(Pid),
    <<Id:32, Serial:32, _Creation:32>> = binary_part(Bytes, byte_size(Bytes), -12),
    Id + (Serial bsl 15).

%% Whether Unsend gets the same result from this call of a pure function.
-spec is_portable(module(), atom(), list()) -> boolean().
is_portable(erts_internal, map_next, [_Path, Map, _Kind]) -> is_in_order(Map);
is_portable(maps, _Function, [Map]) -> is_in_order(Map);
is_portable(erlang, list_to_ref, _Args) -> false;
is_portable(io_lib, _Function, Args) -> not any(fun prints_otherwise/1, Args);
is_portable(erlang, _Function, Args) ->
    not any(fun(T) -> is_pid(T) orelse is_native_record(T) orelse prints_otherwise(T) end, Args).

%% Whether binary_to_term has the same outcome in Unsend.
-spec decodes_alike(unsend_probe:outcome()) -> boolean().
decodes_alike({ok, Term}) -> not any(fun(T) -> is_function(T) orelse is_reference(T) end, Term);
decodes_alike(_Exception) -> false.

-spec prints_otherwise(term()) -> boolean().
prints_otherwise(Term) when is_reference(Term); is_function(Term); is_port(Term) -> true;
prints_otherwise(Frame) when ?IS_FRAME(Frame) -> true;
prints_otherwise(Term) -> not is_in_order(Term).

%% Unsend keeps every map in the order of its keys, and numbers references in its own way.
-spec is_in_order(term()) -> boolean().
is_in_order(Map) when map_size(Map) > 32 ->
    false;
is_in_order(Map) when map_size(Map) > 1 ->
    Keys = maps:keys(Map),
    Keys =:= lists:sort(Keys) andalso not any(fun is_reference/1, Keys);
is_in_order(_Other) ->
    true.

%% An iterator's path means nothing to Unsend, so all its entries are given at once.
-spec evaluate(module(), atom(), list()) -> term().
evaluate(erts_internal, map_next, [Path, Map, iterator]) ->
    unroll(erts_internal:map_next(Path, Map, iterator));
evaluate(Module, Function, Args) ->
    apply(Module, Function, Args).

%% A comprehension goes through a large map in another order than maps:to_list/1.
-spec generate(map()) -> [{term(), term()}].
generate(Map) ->
    list_entries(evaluate(erts_internal, map_next, [0, Map, iterator])).

-spec list_entries(term()) -> [{term(), term()}].
list_entries({Key, Value, Rest}) -> [{Key, Value} | list_entries(Rest)];
list_entries(none) -> [].

-spec unroll(term()) -> term().
unroll({Key, Value, Rest}) -> {Key, Value, unroll(Rest)};
unroll([Path | Map]) -> evaluate(erts_internal, map_next, [Path, Map, iterator]);
unroll(none) -> none.
