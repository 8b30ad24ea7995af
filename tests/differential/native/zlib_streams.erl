-module(zlib_streams).
-include("native.hrl").

%% Compressed bytes depend on zlib's version, so most are only decompressed again.
main() ->
    Text = binary:copy(bytes(3000), 40),
    [?SHOW(zlib:Back(zlib:There(Data)) =:= iolist_to_binary(Data))
     || {There, Back} <- [{compress, uncompress}, {zip, unzip}, {gzip, gunzip}],
        Data <- [<<>>, "abc", [Text, $x, [<<"y">>]]]],
    ?SHOW(zlib:compress("abc")),
    ?SHOW(zlib:gunzip([zlib:gzip("ab"), zlib:gzip("cd")])),
    ?SHOW(zlib:uncompress([zlib:compress("ab"), "junk"])),
    [?SHOW(zlib:F(Bad)) || F <- [uncompress, unzip, gunzip, gzip],
                           Bad <- [atom, <<1:3>>, [300]] ++ [<<>> || F =/= gzip]],
    [?SHOW(zlib:F(<<"not compressed at all">>)) || F <- [uncompress, unzip, gunzip]],
    ?SHOW(zlib:gunzip(binary:part(zlib:gzip(Text), 0, 100))),
    in_pieces(Text),
    dictionaries(),
    after_the_end(),
    misuse(),
    old_functions(Text, list_to_integer(erlang:system_info(otp_release))).

with(Fun) ->
    Z = zlib:open(),
    try Fun(Z) after zlib:close(Z) end.

in_pieces(Text) ->
    [Out, In] = [zlib:open(), zlib:open()],
    ?SHOW({zlib:deflateInit(Out, best_speed), zlib:inflateInit(In)}),
    Pass = fun(Data, Flush) -> iolist_to_binary(zlib:inflate(In, zlib:deflate(Out, Data, Flush))) end,
    ?SHOW([Pass(Data, Flush) || {Data, Flush} <- [{"a", none}, {"b", sync}, {Text, full}]]),
    ?SHOW(zlib:deflateParams(Out, none, huffman_only)),
    ?SHOW({Pass("c", sync), Pass("d", finish)}),
    ?SHOW({zlib:deflateReset(Out), zlib:inflateReset(In), Pass("again", finish)}),
    ?SHOW({zlib:deflateEnd(Out), zlib:inflateEnd(In)}),
    ?SHOW(with(fun(Z) ->
                       zlib:inflateInit(Z),
                       drain(Z, zlib:safeInflate(Z, zlib:compress(Text)))
               end)).

drain(Z, {continue, Data}) -> [iolist_size(Data) | drain(Z, zlib:safeInflate(Z, []))];
drain(_Z, {finished, Data}) -> [iolist_size(Data)].

dictionaries() ->
    Packed = with(fun(Z) ->
                          zlib:deflateInit(Z),
                          ?SHOW(zlib:deflateSetDictionary(Z, ["hello", <<" world">>])),
                          zlib:deflate(Z, "hello world, hello", finish)
                  end),
    with(fun(Z) ->
                 zlib:inflateInit(Z),
                 ?SHOW(zlib:inflate(Z, Packed)),
                 ?SHOW(zlib:inflateSetDictionary(Z, "wrong")),
                 ?SHOW(zlib:inflateSetDictionary(Z, "hello world")),
                 ?SHOW(iolist_to_binary(zlib:inflate(Z, []))),
                 ?SHOW(zlib:inflateGetDictionary(Z)),
                 zlib:inflateReset(Z),
                 ?SHOW(zlib:inflate(Z, Packed, [{exception_on_need_dict, false}]))
         end).

after_the_end() ->
    [?SHOW(with(fun(Z) ->
                        zlib:inflateInit(Z, 15, How),
                        Data = zlib:inflate(Z, [zlib:compress("a"), zlib:compress("b")]),
                        {iolist_to_binary(Data), zlib:inflateEnd(Z)}
                end))
     || How <- [error, reset, cut, other]].

misuse() ->
    Z = zlib:open(),
    ?SHOW(is_reference(Z)),
    ?SHOW(zlib:deflate(Z, "a")),
    ?SHOW(zlib:inflateEnd(Z)),
    ?SHOW(zlib:deflateInit(Z, 10)),
    ?SHOW(zlib:deflateInit(Z, default, deflated, 40, 8, default)),
    ?SHOW(zlib:deflateInit(Z)),
    ?SHOW(zlib:inflateInit(Z)),
    ?SHOW(zlib:inflateReset(Z)),
    ?SHOW(zlib:deflateSetDictionary(Z, atom)),
    ?SHOW(iolist_size(zlib:deflate(Z, "unfinished"))),
    ?SHOW(zlib:deflateEnd(Z)),
    [?SHOW(zlib:close(Other)) || Other <- [atom, make_ref(), crypto:mac_init(hmac, sha, "key")]],
    ?SHOW(zlib:set_controlling_process(Z, atom)),
    Owner = spawn(fun() -> receive From -> From ! zlib:close(Z) end end),
    ?SHOW(zlib:set_controlling_process(Z, Owner)),
    ?SHOW(zlib:close(Z)),
    Owner ! self(),
    ?SHOW(receive Closed -> Closed end),
    Gone = with(fun(Closing) -> Closing end),
    ?SHOW(zlib:close(Gone)),
    ?SHOW(zlib:deflateInit(Gone)).

old_functions(Text, Release) when Release < 27 ->
    with(fun(Z) ->
                 zlib:inflateInit(Z, -15),
                 ?SHOW({zlib:getBufSize(Z), zlib:setBufSize(Z, 100), zlib:getBufSize(Z)}),
                 ?SHOW(zlib:inflateChunk(Z, zlib:zip(Text))),
                 ?SHOW(zlib:crc32(Z))
         end);
old_functions(_Text, _Release) ->
    ok.
