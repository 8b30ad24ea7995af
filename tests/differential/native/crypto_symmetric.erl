-module(crypto_symmetric).
-include("native.hrl").

main() ->
    ?SHOW(application:ensure_all_started(crypto)),
    ?SHOW([{Name, is_integer(Number)} || {Name, Number, <<"OpenSSL", _/binary>>} <- crypto:info_lib()]),
    ?SHOW(maps:with([compile_type, link_type], crypto:info())),
    ?SHOW({crypto:info_fips(), crypto:enable_fips_mode(true), crypto:enable_fips_mode(false)}),
    ?SHOW({crypto:supports(hashs), crypto:supports(macs)}),
    hashes(),
    macs(),
    ciphers(),
    paddings(),
    authenticated(),
    random().

hashes() ->
    Long = binary:copy(bytes(1000), 45),
    [?SHOW({Type, crypto:hash_info(Type), crypto:hash(Type, "abc"), crypto:hash(Type, [Long, 1])})
     || Type <- crypto:supports(hashs) -- [shake128, shake256]],

    %% Each state can be used again, in any order.
    Grow = fun(Data, [Last | _] = States) -> [crypto:hash_update(Last, Data) | States] end,
    States = lists:foldl(Grow, [crypto:hash_init(sha256)], ["a", Long, [], "b"]),
    ?SHOW([crypto:hash_final(State) || State <- States ++ lists:reverse(States)]),
    ?SHOW([crypto:hash_final(crypto:hash_update(State, End)) || State <- States, End <- ["x", "y"]]),
    ?SHOW(crypto:hash(nothing, "abc")),
    ?SHOW(crypto:hash(sha, [atom])),
    ?SHOW(crypto:hash_init(nothing)),
    ?SHOW(crypto:hash_info(nothing)),
    ?SHOW(crypto:hash_update(nothing, "abc")),
    ?SHOW(crypto:hash_final(make_ref())),
    ?SHOW({crypto:exor("abc", [1, <<2, 3>>]), crypto:exor(Long, Long), crypto:exor("", "")}),
    ?SHOW(crypto:exor("abc", "ab")),
    [?SHOW(crypto:hash_equals(<<"ab">>, Other)) || Other <- [<<"ab">>, <<"ba">>, <<"a">>, "ab"]].

macs() ->
    [?SHOW({Type, Subtype, crypto:mac(Type, Subtype, bytes(Size), ["te", <<"xt">>])})
     || {Type, Subtype, Size} <- [{hmac, sha, 3}, {hmac, sha512, 200}, {hmac, md5, 0},
                                  {hmac, sha3_256, 8}, {hmac, nothing, 3}, {cmac, aes_cbc, 16},
                                  {cmac, aes_256_cbc, 32}, {cmac, aes_128_cbc, 5},
                                  {cmac, nothing, 16}, {poly1305, undefined, 32},
                                  {poly1305, undefined, 3}, {nothing, sha, 3}]],
    ?SHOW(crypto:macN(hmac, sha, "key", "text", 4)),
    ?SHOW(crypto:mac(hmac, sha, "key", atom)),
    Context = crypto:mac_init(hmac, sha256, "key"),
    ?SHOW([crypto:mac_update(Context, Data) =:= Context || Data <- ["te", <<>>, <<"xt">>]]),
    ?SHOW(crypto:mac_final(Context)),
    ?SHOW(crypto:mac_update(zlib:open(), "text")),
    ?SHOW(crypto:mac_final(atom)),
    [?SHOW(crypto:pbkdf2_hmac(Hash, Password, <<"salt">>, Rounds, Size))
     || {Hash, Password, Rounds, Size} <- [{sha, <<"word">>, 1, 20}, {sha512, <<>>, 100, 70},
                                           {md5, <<"word">>, 1, 8}, {sha, "word", 1, 8},
                                           {sha, <<"word">>, 0, 8}, {sha, <<"word">>, 1, 0}]].

ciphers() ->
    %% These two need a later libcrypto than some systems have.
    All = lists:sort(crypto:supports(ciphers)) -- [sm4_gcm, sm4_ccm],
    [begin
         #{key_length := KeySize, iv_length := IvSize} = Info = crypto:cipher_info(Cipher),
         Run = fun(Data, Flag) ->
                       crypto:crypto_one_time(Cipher, bytes(KeySize), bytes(IvSize), Data, Flag)
               end,
         ?SHOW({Cipher, maps:without([type || Cipher =:= des_ede3_cfb], Info)}),
         ?SHOW({Run(bytes(50), true), Run(Run(bytes(32), true), false)})
     end || Cipher <- All],
    [?SHOW(crypto:crypto_one_time(Cipher, Key, Iv, bytes(16), Options))
     || {Cipher, Key, Iv, Options} <-
            [{rc4, "short", <<>>, true}, {blowfish_cbc, bytes(7), bytes(8), true},
             {rc2_cbc, bytes(5), bytes(8), true}, {des_cbc, bytes(5), bytes(8), true},
             {aes_128_cbc, bytes(5), bytes(16), true}, {aes_cbc, bytes(5), bytes(16), true},
             {aes_128_cbc, bytes(16), bytes(5), true}, {aes_128_ecb, bytes(16), bytes(5), true},
             {aes_128_cbc, atom, bytes(16), true}, {"aes", bytes(16), bytes(16), true}]
            ++ [{aes_ctr, bytes(16), bytes(16), Bad}
                || Bad <- [maybe_so, [a], [{a, b}], [{encrypt, 1}], [{padding, a}],
                           [{encrypt, true}, {encrypt, true}]]]],
    ?SHOW(crypto:cipher_info(nothing)),
    ?SHOW(crypto:crypto_update(make_ref(), "a")),
    ?SHOW(crypto:crypto_final(crypto:mac_init(hmac, sha, "key"))).

paddings() ->
    [begin
         Options = [{encrypt, Flag}, {padding, Padding}],
         ?SHOW({Options, Size, crypto:crypto_one_time(aes_128_ecb, bytes(16), bytes(Size), Options)}),
         Context = crypto:crypto_init(aes_128_cbc, bytes(16), bytes(16), Options),
         ?SHOW([crypto:crypto_update(Context, Data) || Data <- [bytes(7), bytes(Size - 7)]]),
         ?SHOW(crypto:crypto_get_data(Context)),
         ?SHOW({crypto:crypto_final(Context), crypto:crypto_get_data(Context)})
     end || Padding <- [undefined, none, zero, pkcs_padding], Flag <- [true, false],
            Size <- [20, 32]],
    Padded = crypto:crypto_one_time(aes_128_ecb, bytes(16), "abc", [{padding, random}]),
    ?SHOW(binary:part(crypto:crypto_one_time(aes_128_ecb, bytes(16), Padded, false), 0, 3)).

authenticated() ->
    [begin
         Run = fun(Data, More, Tag, Flag) ->
                       crypto:crypto_one_time_aead(Cipher, bytes(32), bytes(12), Data, More, Tag, Flag)
               end,
         {Secret, Seal} = Run(Text, "head", 16, true),
         ?SHOW({Cipher, Secret, Seal, Run(Secret, "head", Seal, false)}),
         ?SHOW({Run(Secret, "other", Seal, false), Run(Secret, "head", bytes(16), false)}),
         ?SHOW(Run(Text, "", 8, true)),
         ?SHOW(Run(Text, "", 17, true)),
         ?SHOW(Run(Text, "", -1, true)),
         ?SHOW(Run(atom, "", 16, true))
     end || Cipher <- [aes_gcm, aes_256_ccm, chacha20_poly1305], Text <- ["t", bytes(40)]],
    [?SHOW(crypto:crypto_one_time_aead(Cipher, bytes(KeySize), bytes(IvSize), "", "", true))
     || {Cipher, KeySize, IvSize} <- [{aes_128_gcm, 16, 16}, {aes_128_gcm, 16, 0},
                                      {aes_128_gcm, 15, 12}, {aes_128_ccm, 16, 2},
                                      {aes_128_cbc, 16, 16}]].

random() ->
    ?SHOW([byte_size(crypto:strong_rand_bytes(Size)) || Size <- [0, 1, 13, 100000]]),
    ?SHOW(length(lists:usort([crypto:strong_rand_bytes(8) || _ <- lists:seq(1, 50)]))),
    ?SHOW(length(lists:usort(binary_to_list(crypto:strong_rand_bytes(20000))))),
    [?SHOW(crypto:strong_rand_bytes(Bad)) || Bad <- [-1, atom]],
    ?SHOW(lists:usort([crypto:rand_uniform(-1, 2) || _ <- lists:seq(1, 150)])),
    ?SHOW(crypto:rand_uniform(2, 2)),
    ?SHOW(crypto:rand_seed(<<"entropy">>)),
    crypto:rand_seed(),
    ?SHOW(lists:usort([rand:uniform(3) || _ <- lists:seq(1, 150)])),
    ?SHOW(element(1, rand:uniform_s(1000000, crypto:rand_seed_alg_s(crypto_aes, "seed")))).
