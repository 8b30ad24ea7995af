%% Checksums, hashes and the external format.
-module(bifs_digests).
-export([main/0]).

-include("sweep.hrl").

main() ->
    sweep([{erlang, crc32, [iodata]},
           {erlang, crc32, [sum, iodata]},
           {erlang, crc32_combine, [sum, sum, sum]},
           {erlang, adler32, [iodata]},
           {erlang, adler32, [sum, iodata]},
           {erlang, adler32_combine, [sum, sum, sum]},
           {erlang, md5, [iodata]},
           {erlang, md5_init, [], fun erlang:md5_final/1},
           {erlang, md5_update, [not_context, iodata]},
           {erlang, md5_final, [not_context]},
           {erlang, phash, [term, full_range]},
           {erlang, phash, [number, range]},
           {erlang, phash2, [term]},
           {erlang, phash2, [number, range]},
           {erlang, term_to_binary, [term]},
           {erlang, term_to_binary, [large, encode_options]},
           {erlang, term_to_iovec, [number], fun erlang:iolist_to_binary/1},
           {erlang, term_to_iovec, [term, encode_options], fun erlang:iolist_to_binary/1},
           {erlang, external_size, [plain]},
           {erlang, external_size, [plain, size_options]},
           {erlang, binary_to_term, [encoded]},
           {erlang, binary_to_term, [damaged, decode_options]}]),
    [erlang:md5_final(lists:foldl(fun(Data, Sum) -> erlang:md5_update(Sum, Data) end,
                                  erlang:md5_init(), Pieces))
     || Pieces <- [[], ["ab", <<"c">>]]].

pool(sum) -> [1, 0, 123456789, 16#fff0fff0, 1 bsl 32];
pool(not_context) -> [<<"abc">>];
pool(full_range) -> [1 bsl 32];
pool(range) -> [1000, 1, 1 bsl 32, (1 bsl 32) + 1, 0];
pool(plain) -> [1, "abc", {1, <<"x">>}];
pool(large) ->
    [lists:duplicate(40, abc), 1.5, 'é', 1 bsl 2100, maps:from_keys(lists:seq(1, 40), [])];
pool(encode_options) ->
    [[], [compressed], [{compressed, 0}], [{compressed, 10}], [{minor_version, 0}],
     [{minor_version, 1}], [{minor_version, 2}]];
pool(size_options) -> [[], [{minor_version, 2}]];
pool(encoded) ->
    [term_to_binary(Term) || Term <- values(term)]
        ++ [term_to_binary({1.5, pool(large)}, [compressed, {minor_version, 0}])];
pool(damaged) ->
    [<<131, 97, 1, 0>>, <<131>>, <<130, 106>>, <<131, 108, -1:32, 106>>, <<131, 104, 2, 106>>,
     <<131, 116, 2:32, 106, 106, 106, 106>>, <<131, 70, 16#7ff0:16, 0:48>>, <<131, 119, 1, 255>>,
     <<131, 77, 1:32, 9, 0>>, <<131, 110, 2, 1, 0, 0>>, <<131, 80, 9:32, 1, 2, 3>>,
     <<131, 108, 0:32, 97, 1>>, <<131, 115, 1, $a>>];
pool(decode_options) -> [[], [used], [safe]].
