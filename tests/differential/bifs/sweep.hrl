%% Calls BIFs with many arguments, and prints what each call gives or raises.
%%
%% A case is {Module, Name, Pools}, with a pool of values for each argument, or {Module, Name, Pools,
%% Show} when the result is opaque and must go through Show. The including module defines pool/1.

-ifndef(SEED).
-define(SEED, 1).
-define(SCALE, 1).
-endif.

-define(CALLS_PER_CASE, (40 * ?SCALE)).

sweep(Cases) ->
    lists:foreach(fun sweep_case/1, Cases).

sweep_case({Module, Name, Pools}) ->
    sweep_case({Module, Name, Pools, fun(Result) -> Result end});
sweep_case({Module, Name, Pools, Show}) ->
    Values = [values(Pool) || Pool <- Pools],
    io:put_chars([call(Module, Name, Args, Show) || Args <- choose(Values) ++ spoil([], Values)]).

call(Module, Name, Args, Show) ->
    Outcome = try Show(apply(Module, Name, Args))
              catch Class:Reason:Stack -> {raised, Class, Reason, cause(Stack)}
              end,
    Shown = [opaque_or(Arg) || Arg <- Args],
    [atom_to_list(Name), io_lib:write(Shown), " -> ", io_lib:write(Outcome), $\n].

%% From this, erl_error explains which argument was wrong. Effects keep no cause.
cause([{erlang, binary_to_term, _, _} | _]) ->
    none;
cause([{_, _, _, Place} | _]) ->
    maps:get(cause, proplists:get_value(error_info, Place, #{}), none).

opaque_or({re_pattern, _, _, _, _}) -> pattern;
opaque_or({Kind, _}) when Kind =:= bm; Kind =:= ac -> pattern;
opaque_or(Term) -> Term.

%% Every combination, or a sample of them if they are many.
choose(Values) ->
    Total = lists:foldl(fun(Pool, Product) -> length(Pool) * Product end, 1, Values),
    Indexes = case Total =< ?CALLS_PER_CASE of
                  true -> lists:seq(0, Total - 1);
                  false -> [erlang:phash2({?SEED, N}, Total) || N <- lists:seq(1, ?CALLS_PER_CASE)]
              end,
    [combination(Index, Values) || Index <- Indexes].

combination(_, []) -> [];
combination(Index, [Pool | Pools]) ->
    [lists:nth(Index rem length(Pool) + 1, Pool) | combination(Index div length(Pool), Pools)].

%% Each argument in turn takes a value of every type, while the others stay right.
spoil(_, []) -> [];
spoil(Before, [[Right | _] | Pools]) ->
    [Before ++ [Wrong | [hd(Pool) || Pool <- Pools]] || Wrong <- values(each_type)]
        ++ spoil(Before ++ [Right], Pools).

values(each_type) -> [-1, 1.5, other, {}, #{}, [], [x | y], <<1:3>>];
values(term) ->
    [a, 0, 1, 1.0, -7, 255, 256, 1 bsl 31, -(1 bsl 64), 2.5e-7, 'B c', 'é', '\x{3b1}', true, [],
     "abc", "abcd", [1, 2.0], [a | b], [1000, "x"], {}, {a}, {a, 1}, {a, 1.0}, {{}, [[]]}, #{},
     #{1 => a}, #{1.0 => a}, #{k => v, 2 => []}, <<>>, <<"abc">>, <<"thirteen bytes">>, <<5, 1:2>>,
     fun lists:sort/1, list_to_pid("<0.5.0>"), list_to_port("#Port<0.3>")];
values(integer) ->
    [7, 0, 1, -1, -3, 255, 1 bsl 27, (1 bsl 53) + 1, (1 bsl 59) - 1, (1 bsl 61) - 1, 1 bsl 61,
     -(1 bsl 61), -(1 bsl 63), 1 bsl 64, -(1 bsl 70) - 1, 123456789012345678901234567890123];
values(float) ->
    [0.5, 0.0, 1.0, -1.0, -2.5, 0.1, 0.285, 2.675, 1.0e-5, 99.995, 123456.789, 1.0e15, 1.0e22,
     9007199254740992.0, 5.0e-324, 5.684341886080802e-14, 1.7976931348623157e308, 0.0 * -1];
values(number) -> values(integer) ++ values(float) ++ [1 bsl 1030];
values(index) -> [1, 0, 2, 3, 4, -2, 1 bsl 64];
values(binary) ->
    <<_:3, Unaligned:4/binary, _:5>> = <<"abcde">>,
    [<<"abc">>, <<>>, <<0>>, <<255, 0, 128>>, Unaligned, <<"a,b,,c,">>, <<"ab", 1:1>>];
values(iodata) ->
    ["abc", <<"abc">>, [], [[], <<>>], [1, [2, <<3>>] | <<4>>], [256], [1 | 2], [<<1:4>>, <<2:4>>],
     [[[[$a]]], [<<"bc">> | []]], [a], 65];
values(Pool) -> pool(Pool).
