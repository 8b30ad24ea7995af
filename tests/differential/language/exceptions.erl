%% try, catch and after; the errors of the language itself; stack traces.
-module(exceptions).
-include("attempt.hrl").

main() ->
    Ways = [fun() -> {value} end, fun() -> throw({thrown}) end, fun() -> exit([why]) end,
            fun() -> error({bad}) end, fun() -> other end],
    [[[attempt(fun() -> Shape(Way) end), notes()]
      || Shape <- [fun full/1, fun only_after/1, fun failing_after/1, fun old_catch/1, fun nested/1],
         Way <- Ways],
     errors(), traces(), raised(), unwind(50)].

full(Way) ->
    try Kept = ?ID([kept]), Way() of
        {Value} -> {Value, Kept}
    catch
        {Thrown} -> {caught, Thrown};
        exit:[Why] when is_atom(Why) -> throw({again, Why})
    after
        note([cleaned])
    end.

only_after(Way) -> {?ID([1]), try Way() after note(1), note(2) end, ?ID([2])}.

failing_after(Way) -> try Way() after throw(note(replaced)) end.

old_catch(Way) ->
    case catch {?ID("pending"), Way()} of
        {'EXIT', {Reason, [_ | _]}} -> {with_stack, Reason};
        Other -> Other
    end.

nested(Way) ->
    try try Way() catch throw:T -> error({inner, T}) after note(inner) end
    catch error:Reason:Stack -> {Reason, is_list(Stack)}
    after try note(outer), throw(x) catch x -> note(x) end
    end.

errors() ->
    [?TRY(case ?ID([1]) of [] -> no end),
     ?TRY(begin X = ?ID(1), if X > 1 -> no end end),
     ?TRY(picky(?ID(3))),
     ?TRY((?ID(1))(2)),
     case ?TRY((fun id/1)(1, ?ID(2))) of {error, {badarity, {_, Args}}} -> Args end,
     ?TRY((?ID(1)):f()), ?TRY(lists:(?ID("f"))()), ?TRY(nowhere:f(1)), ?TRY(?MODULE:picky(1)),
     ?TRY(apply(fun id/1, ?ID([a | b]))), ?TRY(apply(?ID(1), f, [])),
     ?TRY(apply(erlang, apply, ?ID([erlang, '+', [1, 2]]))),
     ?TRY((?ID(fun erlang:apply/2))(fun id/1, [[x]])),
     ?TRY(begin M = ?ID(1), fun M:f/1 end),
     ?TRY(?ID(1) andalso true), ?TRY(?ID([]) orelse true), ?TRY(?ID(true) andalso [5]),
     ?TRY((?ID(a))#{k => 1}), ?TRY((?ID(#{}))#{k := 1}), ?TRY((?ID(a))#{}),
     ?TRY(?ID(1) div 0), ?TRY(-?ID(a)), ?TRY(not ?ID(1)), ?TRY(element(?ID(0), {a}))].

picky(1) -> one;
picky(2) -> two.

%% The entries for this module and the BIF that failed, without the folders of their files.
trace(Fun) ->
    try Fun()
    catch _:_:Stack ->
        [{M, F, A, filename:basename(proplists:get_value(file, Where, "")),
          proplists:get_value(line, Where)}
         || {M, F, A, Where} <- lists:takewhile(fun(E) -> element(2, E) =/= trace end, Stack)]
    end.

traces() ->
    [trace(fun() -> through(?ID(Kind)) end)
     || Kind <- [clause, bif, operator, undefined, tail, match, args, deep, library]].

through(Kind) ->
    {fail(Kind)}.

fail(clause) -> [picky(?ID(3))];
fail(bif) -> atom_to_list(?ID(1));
fail(operator) -> ?ID(a)
                      + ?ID(1);
fail(undefined) -> [nowhere:f(1, 2)];
fail(tail) -> nowhere:g();
fail(match) ->
    ok =
        ?ID(error);
fail(args) -> error(reason, [a, b]);
fail(deep) -> descend(20);
fail(library) -> [lists:last(?ID([]))].

descend(0) -> ?ID(1) div ?ID(0);
descend(N) -> [N | descend(N - 1)].

raised() ->
    [try erlang:raise(Class, why, ?ID(Stack)) catch C:R:S -> {C, R, S} end
     || Class <- [error, throw, wrong],
        Stack <- [[], [{m, f, 1}], [{m, f, [a], [{line, 1}]}], [bad], [{m, 1, 1}], x,
                  [{m, f, N} || N <- lists:seq(1, 12)]]].

unwind(Depth) ->
    try hold(Depth) catch throw:Held -> Held end.

hold(0) -> throw({bottom});
hold(N) ->
    Mine = ?ID([N]),
    {Mine, integer_to_list(N), hold(N - 1)}.
