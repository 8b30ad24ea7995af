%% Programs that compress, encrypt, trace and suspend.
-module(observed).
-export([streams/0, keys/0, traced/0, suspended/0, stuck/0, fib/1]).

%% Each context is fed by a process that is told what to feed it, and when.
streams() ->
    Self = self(),
    Worker = spawn(fun() -> feed(Self) end),
    [spawn(fun() -> Worker ! {data, Data} end) || Data <- ["left ", "right "]],
    receive {Text, Packed, Mac, Secret, Hash} -> ok end,
    Text = zlib:uncompress(Packed),
    Mac = crypto:mac(hmac, sha, "key", Text),
    Text = crypto:crypto_one_time(aes_128_ctr, <<0:128>>, <<0:128>>, Secret, false),
    Hash = crypto:hash(sha, Text),
    binary_to_atom(Text).

feed(Parent) ->
    Z = zlib:open(),
    ok = zlib:deflateInit(Z),
    Mac = crypto:mac_init(hmac, sha, "key"),
    Cipher = crypto:crypto_init(aes_128_ctr, <<0:128>>, <<0:128>>, true),
    Add = fun(Piece, {Text, Packed, Secret, Hash}) ->
                  Data = case Piece of given -> receive {data, Given} -> Given end; _ -> Piece end,
                  crypto:mac_update(Mac, Data),
                  {[Text, Data], [Packed, zlib:deflate(Z, Data)],
                   [Secret, crypto:crypto_update(Cipher, Data)], crypto:hash_update(Hash, Data)}
          end,
    {Text, Packed, Secret, Hash} =
        lists:foldl(Add, {[], [], [], crypto:hash_init(sha)}, ["start ", given, given]),
    Parent ! {iolist_to_binary(Text), [Packed, zlib:deflate(Z, [], finish)], crypto:mac_final(Mac),
              Secret, crypto:hash_final(Hash)}.

keys() ->
    {_, Rsa} = crypto:generate_key(rsa, {512, 65537}),
    {_, Curve} = crypto:generate_key(ecdh, secp256r1),
    erlang:phash2({crypto:strong_rand_bytes(8), Rsa,
                   crypto:sign(ecdsa, sha, "text", [Curve, secp256r1])}).

fib(N) when N < 2 -> N;
fib(N) -> fib(N - 1) + fib(N - 2).

traced() ->
    Self = self(),
    1 = fib(2),
    {Pid, Monitor} = spawn_monitor(fun() -> [receive N -> Self ! {fib, fib(N)} end || _ <- "ab"] end),
    erlang:trace(Pid, true, [call, send, 'receive', procs]),
    erlang:trace_pattern({?MODULE, fib, 1}, [{[2], [], [{return_trace}]}], [local]),
    [begin spawn(fun() -> Pid ! N end), receive {fib, _} -> ok end end || N <- [1, 2]],
    receive {'DOWN', Monitor, _, _, _} -> ok end,
    Ref = erlang:trace_delivered(Pid),
    receive {trace_delivered, Pid, Ref} -> ok end,
    [receive Trace -> element(3, Trace) after 0 -> missing end || _ <- lists:seq(1, 7)].

suspended() ->
    Table = ets:new(count, [public]),
    Self = self(),
    Pid = spawn(fun() -> receive go -> ets:insert(Table, {ran}), Self ! done end end),
    true = erlang:suspend_process(Pid),
    Pid ! go,
    timer:sleep(5),
    Before = ets:member(Table, ran),
    true = erlang:resume_process(Pid),
    receive done -> {Before, ets:member(Table, ran)} end.

stuck() ->
    Self = self(),
    erlang:suspend_process(spawn(fun() -> receive after 10 -> Self ! done end end)),
    receive done -> ok end.
