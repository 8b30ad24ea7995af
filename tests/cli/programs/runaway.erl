%% Each of these wants more memory than there is, or makes a term that is huge when written out.
-module(runaway).
-compile([export_all, nowarn_export_all]).

recurse() -> 1 + recurse().

spawning() -> spawn(fun() -> receive never -> ok end end), spawning().

forking() -> spawn(fun forking/0), spawn(fun forking/0), receive never -> ok end.

sending() -> self() ! again, sending().

printing() -> io:put_chars(binary:copy(<<"a">>, 10000)), printing().

inserting() -> T = ets:new(t, []), loop(fun(N) -> ets:insert(T, {N}), N + 1 end, 0).

timing() -> erlang:send_after(100000000, self(), ring), timing().

linking() -> monitor(process, self()), spawn_link(fun() -> ok end), linking().

remembering() -> loop(fun(N) -> put(N, N), N + 1 end, 0).

consing() -> loop(fun(L) -> [x | L] end, []).

appending() -> loop(fun(B) -> <<B/binary, 0:8000>> end, <<>>).

doubling_list() -> loop(fun(L) -> L ++ L end, [x]).

doubling_binary() -> loop(fun(B) -> <<B/binary, B/binary>> end, <<0>>).

mapping() -> loop(fun(M) -> M#{map_size(M) => x} end, #{}).

shifting() -> loop(fun(L) -> [1 bsl (4000000 + length(L)) | L] end, []).

sequence() -> lists:seq(1, 1 bsl 40).

duplicate() -> lists:duplicate(1 bsl 40, x).

copies() -> loop(fun(L) -> [binary:copy(<<"a">>, 1000000000) | L] end, []).

copies_between_messages() ->
    loop(fun(L) -> self() ! go, receive go -> [binary:copy(<<0:8000>>, 900) | L] end end, []).

copies_after_messages() -> copies_after_messages(1).

copies_after_messages(Size) ->
    self() ! go,
    receive go -> copies_after_messages(byte_size(binary:copy(<<"a">>, Size)) * 20000) end.

zeroes() -> loop(fun(L) -> [<<0:(8000000000 + length(L))>> | L] end, []).

tuples() -> loop(fun(L) -> [erlang:make_tuple(16000000, x) | L] end, []).

unpacking() -> binary_to_list(letters()).

splitting() -> binary:split(letters(), <<"a">>, [global]).

matching() -> binary:matches(letters(), <<"a">>).

searching() -> re:run(letters(), "(((a)))", [global]).

decoding() -> unicode:characters_to_list(letters()).

inflating() -> binary_to_term(<<131, 108, 500000:32, (binary:copy(<<97, 0>>, 500000))/binary, 106>>).

letters() -> binary:copy(<<"aaaaaaaaaa">>, 500000).

flattening() -> lists:flatten(shared(60, fun(X) -> [X, X] end)).

encoding() -> term_to_binary(shared(60)).

selecting() ->
    ets:select(numbers(), [{{'$1'}, [], [{erlang:make_tuple(5000, '$1')}]}]).

replacing() ->
    ets:select_replace(numbers(), [{{'$1'}, [], [{erlang:make_tuple(5000, '$1')}]}]).

filtering() ->
    Spec = ets:match_spec_compile([{{'$1'}, [], [{erlang:make_tuple(5000, '$1')}]}]),
    ets:match_spec_run(ets:tab2list(numbers()), Spec).

numbers() ->
    Table = ets:new(numbers, []),
    ets:insert(Table, [{N} || N <- lists:seq(1, 10000)]),
    Table.

crowding() ->
    Wait = fun() -> receive never -> ok end end,
    try
        loop(fun(_) -> spawn(Wait) end, none)
    catch
        error:Reason -> {Reason, length(processes()) > erlang:system_info(process_limit) - 9}
    end.

%% Endless loops in which one step takes as long as a million others.
comparing() -> slowly(fun(A, B) -> A < B end).

matching_again() -> slowly(fun(A, B) -> A = B end).

looking_up() -> slowly(fun(A, B) -> #{B := _} = #{A => found} end).

receiving() -> slowly(fun(A, B) -> self() ! A, receive B -> ok end end).

hashing() -> slowly(fun(A, _) -> erlang:phash2(A) end).

multiplying() -> N = (1 bsl 2000000) - 1, slowly(fun(_, _) -> N * N end).

slowly(Step) ->
    A = lists:duplicate(1000000, x),
    B = lists:reverse(A),
    io:put_chars(<<"looping\n">>),
    loop(fun(_) -> Step(A, B) end, none).

loop(Fun, State) -> loop(Fun, Fun(State)).

shared(Depth) -> shared(Depth, fun(X) -> {X, X} end).

shared(0, _) -> "leaf";
shared(Depth, Twice) -> Twice(shared(Depth - 1, Twice)).

%% Takes Term, and an equal one that shares nothing with it, wherever a term can go.
spread(Make) ->
    Term = Make(),
    Twin = Make(),
    Table = ets:new(table, []),
    ets:insert(Table, {Term, Term}),
    put(Term, Term),
    {Pid, _} = spawn_monitor(fun() -> receive Twin -> exit(Twin) end end),
    Pid ! Term,
    self() ! Term,
    receive {'DOWN', _, _, _, Term} -> ok end,
    true = Term == Twin andalso Term >= Twin andalso ets:member(Table, Twin),
    #{Twin := Found} = #{Term => get(Twin)},
    spawn(fun() -> {ok, _, _} = Found end),
    Found.
