%% A 32-bit hash of the whole of a term, by which replay checks that it has the same one.
%% us-recorded-digest.c computes it in Unsend.
%%
%% The BEAM copies what is sent or stored, so walking it adds only a factor. Large binaries and
%% literals are not copied, so their hashes are kept. A process keeps those of its latest binaries,
%% and passes them on with its messages. One server keeps those of literals: in a dictionary they
%% would be copied by each look at the process.
-module(unsend_digest).

-export([start/0, term/1, message/1, address/2, learn/2]).
-export_type([digest/0, hints/0]).

-include("unsend_probe.hrl").

-type digest() :: 0..16#ffffffff.

%% A digest in the low 32 bits. The rest counts, roughly, the parts of the term.
-type sum() :: non_neg_integer().

%% The sums of a message's large binaries, by their places in parts/1.
-type hints() :: [{pos_integer(), sum()}].

-type cache() :: [{term(), sum()}].

%% With `unknown', a walk gives up as soon as the term proves to be large.
-type literals() :: cache() | unknown.

-define(MASK, 16#ffffffff).
-define(PART, (1 bsl 32)).

%% As in us-recorded-digest.c.
-define(TUPLE, 16#1b873593).
-define(LIST, 16#2c9277b5).
-define(END, 16#3c6ef372).
-define(MAP, 16#4cf5ad43).
-define(BITS, 16#5bd1e995).
-define(PID, 16#6a09e667).
-define(FUN, 16#7feb352d).
-define(FRAME, 16#846ca68b).
-define(RECORD, 16#8f1bbcdc).
-define(OPAQUE, 16#9e3779b9).
-define(TARGET, 16#a54ff53a).
-define(BARE_FRAMES, 3).

-define(LARGE, (1000 * ?PART)).
-define(LARGE_BYTES, 4096).
-define(CACHED_BINARIES, 8).
-define(CACHED_LITERALS, 64).
-define(SHALLOW_PARTS, 32).

-compile({inline, [mix/2]}).

-spec start() -> true.
start() ->
    register(?MODULE, spawn_opt(fun() -> serve([]) end, [link, {priority, max}])).

-spec term(term()) -> digest().
term(Term) ->
    sum(Term) band ?MASK.

-spec message(term()) -> {digest(), hints()}.
message(Message) ->
    case sum(Message) of
        Sum when Sum < ?LARGE ->
            {Sum band ?MASK, []};
        Sum ->
            {Sum band ?MASK, [{Place, Found} || {Place, Part} <- lists:enumerate(parts(Message)),
                                                Found <- [find(Part, binaries())], Found =/= none]}
    end.

%% The digest of a message together with the number of its target.
-spec address(digest(), 0..16#ffffffff) -> digest().
address(Digest, Target) ->
    Digest bxor (mix(?TARGET, Target) band ?MASK).

%% Takes in the hints that came with a message.
-spec learn(term(), hints()) -> ok.
learn(_Message, []) ->
    ok;
learn(Message, Hints) ->
    Parts = list_to_tuple(parts(Message)),
    _ = [remember(Part, Sum) || {Place, Sum} <- Hints, Part <- [element(Place, Parts)],
                                find(Part, binaries()) =:= none],
    ok.

-spec sum(term()) -> sum().
sum(Term) ->
    case sum_if_small(Term) of
        large -> visit(Term, ask([Part || Part <- parts(Term), is_large_literal(Part)]));
        Sum -> Sum
    end.

-spec sum_if_small(term()) -> sum() | large.
sum_if_small(Term) ->
    try visit(Term, unknown) catch throw:large -> large end.

%% Hashing

-spec visit(term(), literals()) -> sum().
visit(Small, _Literals) when is_integer(Small), Small >= 0, Small =< ?MASK -> Small;
visit(Leaf, _Literals) when is_atom(Leaf); is_number(Leaf) -> erlang:phash2(Leaf);
visit(Term, Literals) when Literals =:= unknown; Literals =:= [] -> visit_new(Term, Literals);
visit(Term, Literals) ->
    case find(Term, Literals) of
        none -> visit_new(Term, Literals);
        Sum -> Sum
    end.

-spec visit_new(term(), literals()) -> sum().
visit_new(Pattern, _Literals) when ?IS_COMPILED_PATTERN(Pattern) ->
    mix(?OPAQUE, erlang:phash2(element(1, Pattern)));
visit_new(Frame, _Literals) when ?IS_LOCATED_FRAME(Frame) ->
    mix(?FRAME, erlang:phash2(element(1, Frame)));
visit_new({'$unsend_fun', _, Arity}, _Literals) when is_integer(Arity) ->
    mix(?FUN, Arity);
visit_new(Tuple, Literals) when is_tuple(Tuple) ->
    visit_elements(Tuple, 1, ?TUPLE, Literals);
visit_new(List, Literals) when is_list(List) ->
    visit_items(List, ?LIST, Literals);
visit_new(Pid, _Literals) when is_pid(Pid) ->
    case get(?RECALLED) of
        #{Pid := Number} -> mix(?PID, Number);
        _ -> mix(?PID, unsend_terms:pid_number(Pid) band ?MASK)
    end;
visit_new(Leaf, _Literals) when is_reference(Leaf); is_port(Leaf) ->
    erlang:phash2(Leaf);
visit_new(Bits, _Literals) when byte_size(Bits) < ?LARGE_BYTES ->
    visit_bits(Bits);
visit_new(Bits, _Literals) when is_bitstring(Bits) ->
    case find(Bits, binaries()) of
        none -> remember(Bits, visit_bits(Bits) + ?LARGE);
        Sum -> Sum
    end;
visit_new(Map, unknown) when map_size(Map) * ?PART >= ?LARGE ->
    throw(large);
visit_new(Map, Literals) when is_map(Map) ->
    mix(?MAP, visit_pairs(maps:keys(Map), maps:values(Map), 0, Literals));
visit_new(Fun, _Literals) when is_function(Fun) ->
    visit_fun(Fun);
visit_new(Record, Literals) ->
    visit_elements(list_to_tuple(unsend_terms:open_record(Record)), 1, ?RECORD, Literals).

-spec visit_elements(tuple(), pos_integer(), sum(), literals()) -> sum().
visit_elements(Tuple, Index, Sum, _Literals) when Index > tuple_size(Tuple) ->
    Sum;
visit_elements(_Tuple, _Index, Sum, unknown) when Sum >= ?LARGE ->
    throw(large);
visit_elements(Tuple, Index, Sum, Literals) ->
    visit_elements(Tuple, Index + 1, mix(Sum, visit(element(Index, Tuple), Literals)), Literals).

%% The frames of a stack trace are left out.
-spec visit_items(term(), sum(), literals()) -> sum().
visit_items([_ | _], Sum, unknown) when Sum >= ?LARGE ->
    throw(large);
visit_items([Head | Tail] = List, Sum, Literals) ->
    case is_tuple(Head) andalso is_stack_trace(List, ?BARE_FRAMES) of
        true -> visit_items(drop_frames(Tail), Sum, Literals);
        false -> visit_items(Tail, mix(Sum, visit(Head, Literals)), Literals)
    end;
visit_items([], Sum, _Literals) ->
    mix(Sum, ?END);
visit_items(Tail, Sum, Literals) ->
    mix(Sum, visit(Tail, Literals)).

-spec is_stack_trace(term(), non_neg_integer()) -> boolean().
is_stack_trace([Frame | _], _Bare) when ?IS_LOCATED_FRAME(Frame) -> true;
is_stack_trace([Frame | Rest], Bare) when ?IS_FRAME(Frame), Bare > 0 ->
    is_stack_trace(Rest, Bare - 1);
is_stack_trace(_Other, _Bare) -> false.

-spec drop_frames(term()) -> term().
drop_frames([Frame | Rest]) when ?IS_FRAME(Frame) -> drop_frames(Rest);
drop_frames(Rest) -> Rest.

%% Added up, since the order of the keys is not the same in Unsend.
-spec visit_pairs(list(), list(), sum(), literals()) -> sum().
visit_pairs([_ | _], _Values, Sum, unknown) when Sum >= ?LARGE ->
    throw(large);
visit_pairs([Key | Keys], [Value | Values], Sum, Literals) ->
    Pair = mix(mix(?MAP, visit(Key, Literals)), visit(Value, Literals)),
    visit_pairs(Keys, Values, Sum + Pair, Literals);
visit_pairs([], [], Sum, _Literals) ->
    Sum.

-spec visit_bits(bitstring()) -> sum().
visit_bits(Binary) when is_binary(Binary) ->
    mix(mix(?BITS, bit_size(Binary) band ?MASK), erlang:crc32(Binary));
visit_bits(Bits) ->
    Odd = bit_size(Bits) rem 8,
    <<Whole:(bit_size(Bits) div 8)/binary, Last:Odd>> = Bits,
    mix(mix(?BITS, bit_size(Bits) band ?MASK), erlang:crc32(Whole) bxor Last).

%% What a closure captures depends on the compiler, and so does whether `fun length/1' is one.
-spec visit_fun(function()) -> sum().
visit_fun(Fun) ->
    {Module, Name, Arity} = erlang:fun_info_mfa(unsend_funs:original(Fun)),
    case erlang:fun_info(Fun, type) of
        {type, external} when Module =/= erlang ->
            mix(mix(mix(?FUN, Arity), erlang:phash2(Module)), erlang:phash2(Name));
        _ ->
            mix(?FUN, Arity)
    end.

-spec mix(sum(), sum()) -> sum().
mix(Sum, Part) ->
    Both = Sum + Part + ?PART,
    Product = ((Both band ?MASK) * 16#45d9f3b) band ?MASK,
    (Both - (Both band ?MASK)) bor (Product bxor (Product bsr 15)).

%% Shared parts

%% The outermost subterms, in an order that a copy of the term has too.
-spec parts(term()) -> [term()].
parts(Term) ->
    parts([Term], ?SHALLOW_PARTS).

-spec parts([term()], non_neg_integer()) -> [term()].
parts([Term | Queue], Room) when Room > 0 ->
    [Term | parts(Queue ++ children(Term, Room - length(Queue)), Room - 1)];
parts(_Queue, _Room) ->
    [].

-spec children(term(), integer()) -> [term()].
children([Head | Tail], Room) when Room > 0 ->
    [Head | [Item || is_list(Tail), Item <- children(Tail, Room - 1)]];
children(Tuple, Room) when is_tuple(Tuple), Room > 0 ->
    [element(Index, Tuple) || Index <- lists:seq(1, min(Room, tuple_size(Tuple)))];
children(Map, Room) when map_size(Map) =< Room ->
    maps:values(Map);
children(_Term, _Room) ->
    [].

%% Such as a value of persistent_term. It takes no room on the heap.
-spec is_large_literal(term()) -> boolean().
is_large_literal(Term) ->
    (is_tuple(Term) orelse is_list(Term) orelse is_map(Term))
        andalso erts_debug:size_shared(Term) =:= 0 andalso sum_if_small(Term) =:= large.

-spec ask([term()]) -> cache().
ask([]) ->
    [];
ask(Literals) ->
    Ref = make_ref(),
    put(?WAITING, delayed),
    ?MODULE ! {self(), Ref, Literals},
    receive
        {Ref, Sums} ->
            erase(?WAITING),
            lists:zip(Literals, Sums)
    end.

-spec serve(cache()) -> no_return().
serve(Cache) ->
    receive
        {From, Ref, Literals} ->
            {Sums, Next} = lists:mapfoldl(fun look_up/2, Cache, Literals),
            From ! {Ref, Sums},
            serve(Next)
    end.

-spec look_up(term(), cache()) -> {sum(), cache()}.
look_up(Literal, Cache) ->
    case find(Literal, Cache) of
        none ->
            Sum = visit(Literal, []),
            {Sum, [{Literal, Sum} | lists:sublist(Cache, ?CACHED_LITERALS - 1)]};
        Sum ->
            {Sum, Cache}
    end.

-spec remember(bitstring(), Sum) -> Sum.
remember(Bits, Sum) ->
    put(?BINARIES, [{Bits, Sum} | lists:sublist(binaries(), ?CACHED_BINARIES - 1)]),
    Sum.

-spec find(term(), cache()) -> sum() | none.
find(Term, [{Cached, Sum} | Cache]) ->
    case erts_debug:same(Term, Cached) of
        true -> Sum;
        false -> find(Term, Cache)
    end;
find(_Term, []) ->
    none.

-spec binaries() -> cache().
binaries() ->
    case get(?BINARIES) of
        undefined -> [];
        Cache -> Cache
    end.
