%% Signatures, and encryption with RSA, for crypto.
-module(unsend_crypto_sign).

-export([sign/5, verify/6, crypt/6]).

-import(unsend_crypto, [fail/3, check/4, bytes/3, run/2, run_with_random/2]).

-spec sign(term(), term(), term(), term(), term()) -> binary().
sign(Algorithm, Hash, Data, Key, Options) ->
    Input = read_input(Algorithm, Hash, Data),
    Parameters = read_options(Algorithm, Hash, Options, 4),
    Load = load(Algorithm, private, Key, 3),
    Answer = case {Algorithm, lists:member({'pad-mode', pss}, Parameters)} of
                 {eddsa, _} -> run(key, [Load, {sign_message, Input}]);
                 {rsa, false} -> run(key, [Load, {sign, Parameters, Input}]);
                 _ -> run_with_random(key, [Load, {sign, Parameters, Input}])
             end,
    check(Answer, error, -1, "Can't EVP_PKEY_sign").

-spec verify(term(), term(), term(), term(), term(), term()) -> boolean().
verify(Algorithm, Hash, Data, Signature, Key, Options) ->
    Input = read_input(Algorithm, Hash, Data),
    Parameters = read_options(Algorithm, Hash, Options, 5),
    _ = is_binary(Signature) orelse fail(badarg, 3, "Expected a binary"),
    Verify = case Algorithm of
                 eddsa -> {verify_message, Input, Signature};
                 _ -> {verify, Parameters, Input, Signature}
             end,
    check(run(key, [load(Algorithm, public, Key, 4), Verify]), error, -1,
          "Can't EVP_PKEY_verify_init").

-spec load(term(), public | private, term(), integer()) -> tuple().
load(Algorithm, Side, Key, Argument) ->
    Name = case #{rsa => "RSA", dss => "DSA", ecdsa => "ECDSA", eddsa => "EDDSA"} of
               #{Algorithm := Known} -> Known;
               #{} -> fail(badarg, 0, "Bad algorithm")
           end,
    Load = unsend_crypto_key:load(Algorithm, Side, Key),
    _ = run(key, [Load]) =:= ok
        orelse fail(badarg, Argument,
                    "Couldn't get " ++ Name ++ " " ++ atom_to_list(Side) ++ " key"),
    Load.

%% What is signed: the hash of the data, unless the algorithm takes it whole.
-spec read_input(term(), term(), term()) -> binary().
read_input(Algorithm, Hash, Data) ->
    IsWhole = Algorithm =:= eddsa orelse {Algorithm, Hash} =:= {rsa, none},
    _ = IsWhole orelse hash_name(Hash, 1),
    case Data of
        {digest, Digest} when IsWhole ->
            bytes(Digest, 2, "Bad 2nd element in list");
        {digest, Digest} ->
            Bytes = bytes(Digest, 2, "Bad 2nd element in list"),
            _ = byte_size(Bytes) =:= map_get(size, unsend_crypto_hash:info(Hash))
                orelse fail(badarg, 2, "Bad binary size for the algorithm"),
            Bytes;
        _ when IsWhole ->
            bytes(Data, 2, "Expected a binary or a list");
        _ ->
            unsend_crypto_hash:hash(Hash, bytes(Data, 2, "Expected a binary or a list"))
    end.

-spec hash_name(term(), integer()) -> atom().
hash_name(Hash, Argument) ->
    case unsend_crypto_hash:name(Hash) of
        unknown -> fail(badarg, Argument, "Bad digest type");
        Name -> Name
    end.

-spec read_options(term(), term(), term(), integer()) -> list().
read_options(_Algorithm, _Hash, Options, Argument) when not is_list(Options) ->
    fail(badarg, Argument, "Expected a list");
read_options(rsa, Hash, Options, Argument) ->
    Given = maps:from_list([sign_option(Option, Argument) || Option <- Options]),
    [{digest, hash_name(Hash, 1)} || Hash =/= none]
        ++ case Given of
               #{'pad-mode' := pss} -> maps:to_list(Given);
               #{} -> maps:to_list(maps:with(['pad-mode'], Given))
           end;
read_options(_Algorithm, _Hash, [], _Argument) ->
    [];
read_options(_Algorithm, _Hash, _Options, Argument) ->
    fail(badarg, Argument, "Only RSA supports Options").

-spec sign_option(term(), integer()) -> {atom(), atom()}.
sign_option({rsa_padding, Padding}, Argument) ->
    case paddings() of
        #{Padding := Name} when Name =/= oaep -> {'pad-mode', Name};
        #{} -> fail(badarg, Argument, "Bad value in option rsa_padding")
    end;
sign_option({rsa_mgf1_md, Hash}, Argument) ->
    {'mgf1-digest', hash_name(Hash, Argument)};
sign_option({rsa_pss_saltlen, Size}, _Argument) when is_integer(Size), -2 =< Size, Size < 65536 ->
    {saltlen, list_to_atom(integer_to_list(Size))};
sign_option({rsa_pss_saltlen, _}, Argument) ->
    fail(badarg, Argument, "Bad value in option rsa_pss_saltlen");
sign_option({_, _}, Argument) ->
    fail(badarg, Argument, "Bad option");
sign_option(_Other, Argument) ->
    fail(badarg, Argument, "Expects only two-tuples in the list").

-spec paddings() -> #{atom() => atom()}.
paddings() ->
    #{rsa_pkcs1_padding => pkcs1, rsa_pkcs1_pss_padding => pss, rsa_pkcs1_oaep_padding => oaep,
      rsa_x931_padding => x931, rsa_no_padding => none}.

%% Encrypting with the private key is signing.
-spec crypt(term(), term(), term(), term(), boolean(), boolean()) -> binary().
crypt(Algorithm, Data, Key, Options, IsPrivate, Encrypts) ->
    _ = is_binary(Data) orelse fail(badarg, 1, "Expected a binary"),
    _ = is_list(Options) orelse fail(badarg, 3, "Expected a list"),
    Given = maps:from_list([crypt_option(Option) || Option <- Options]),
    Padding = maps:get('pad-mode', Given, pkcs1),
    Load = load(Algorithm, if IsPrivate -> private; true -> public end, Key, 2),
    Signing = [{'pad-mode', Padding} | [{digest, Name} || #{signature := Name} <- [Given]]],
    Hiding = if Padding =:= oaep -> maps:to_list(maps:remove(signature, Given));
                true -> [{'pad-mode', Padding}]
             end,
    Answer = case {IsPrivate, Encrypts} of
                 {false, true} -> run_with_random(key, [Load, {encrypt, Hiding, Data}]);
                 {true, false} -> run(key, [Load, {decrypt, Hiding, Data}]);
                 {true, true} -> run(key, [Load, {sign, Signing, Data}]);
                 {false, false} -> run(key, [Load, {recover, Signing, Data}])
             end,
    check(Answer, error, -1, "Couldn't get the result").

-spec crypt_option(term()) -> {atom(), term()}.
crypt_option({Name, Padding}) when Name =:= rsa_padding; Name =:= rsa_pad ->
    case paddings() of
        #{Padding := Found} when Found =/= pss -> {'pad-mode', Found};
        #{} -> fail(badarg, 3, "Bad padding type in option rsa_padding")
    end;
crypt_option({signature_md, Hash}) -> {signature, hash_name(Hash, 3)};
crypt_option({rsa_oaep_md, Hash}) -> {digest, hash_name(Hash, 3)};
crypt_option({rsa_mgf1_md, Hash}) -> {'mgf1-digest', hash_name(Hash, 3)};
crypt_option({rsa_oaep_label, <<Label/binary>>}) -> {'oaep-label', Label};
crypt_option({_, _}) -> fail(badarg, 3, "Unknown option");
crypt_option(_Other) -> fail(badarg, 3, "Expect only two-tuples in the list").
