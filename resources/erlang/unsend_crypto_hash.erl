%% Hashes, MACs and PBKDF2 for crypto.
-module(unsend_crypto_hash).

-export([list/0, name/1, info/1, hash/2, init/1, update/2, final/1, final/2]).
-export([mac/4, mac_init/3, mac_update/2, mac_final/1, pbkdf2/5]).

-import(unsend_crypto, [fail/3, check/4, bytes/3, run/2]).

-export_type([state/0]).

%% An update leaves the old state as it was, so it is a value and needs no event.
-opaque state() :: {hash_state, unsend_native:journal()}.

-spec list() -> [atom()].
list() ->
    [Type || Type <- [blake2s, blake2b, sm3, shake256, shake128, sha3_512, sha3_384, sha3_256,
                      sha3_224, sha512_256, sha512_224, sha512, sha384, sha256, sha224, sha,
                      ripemd160, md5, md4],
             tuple_size(run(digest, [{describe, name(Type)}])) =:= 3].

%% libcrypto's name for it, in which case does not count.
-spec name(term()) -> atom().
name(sha) -> sha1;
name(Type) when Type =:= sha256; Type =:= sha224; Type =:= sha384; Type =:= sha512; Type =:= md5;
                Type =:= md4; Type =:= ripemd160 -> Type;
name(sha3_224) -> 'sha3-224';
name(sha3_256) -> 'sha3-256';
name(sha3_384) -> 'sha3-384';
name(sha3_512) -> 'sha3-512';
name(blake2b) -> blake2b512;
name(blake2s) -> blake2s256;
name(Type) ->
    Later = #{shake128 => {26, shake128}, shake256 => {26, shake256}, sm3 => {27, sm3},
              sha512_224 => {28, 'sha512-224'}, sha512_256 => {28, 'sha512-256'}},
    case {Later, unsend_system:release()} of
        {#{Type := {Since, Name}}, Release} when Since =< Release -> Name;
        _ -> unknown
    end.

-spec info(term()) -> map().
info(Type) ->
    case run(digest, [{describe, name(Type)}]) of
        {Id, Size, BlockSize} -> #{type => Id, size => Size, block_size => BlockSize};
        {error, _} -> error(badarg, [Type])
    end.

-spec hash(term(), binary()) -> binary().
hash(Type, Data) ->
    check(run(digest, [{init, name(Type)}, {update, Data}, {final}]), badarg, 0, "Bad digest type").

-spec init(term()) -> state().
init(Type) ->
    {Answer, Journal} = unsend_native:advance(digest, {init, name(Type)}),
    ok = check(Answer, badarg, 0, "Bad digest type"),
    {hash_state, Journal}.

-spec update(state(), binary()) -> state().
update(State, Data) -> {hash_state, element(2, advance(State, {update, Data}))}.

-spec final(state()) -> binary().
final(State) -> element(1, advance(State, {final})).

-spec final(state(), term()) -> binary().
final(State, Bits) when is_integer(Bits), Bits >= 0 ->
    check(element(1, advance(State, {final, Bits div 8})), error, -1,
          "Low-level call EVP_DigestFinalXOF failed");
final(_State, _Bits) ->
    fail(badarg, 1, "Bad len").

-spec advance(term(), tuple()) -> {term(), unsend_native:journal()}.
advance({hash_state, Journal}, Operation) -> unsend_native:advance(Journal, Operation);
advance(_Other, _Operation) -> fail(badarg, 0, "Bad state").

%% MACs

-spec mac(term(), term(), term(), term()) -> binary().
mac(Type, Subtype, Key, Data) ->
    Text = bytes(Data, 3, "Bad text"),
    check(run(mac, [begin_mac(Type, Subtype, Key), {mac_update, Text}, {mac_final}]), error, -1,
          "Couldn't get mac").

-spec mac_init(term(), term(), term()) -> reference().
mac_init(Type, Subtype, Key) ->
    {Answer, Context} = unsend_native:open(mac, begin_mac(Type, Subtype, Key)),
    ok = check(Answer, error, -1, "Can't initialize MAC"),
    Context.

-spec begin_mac(term(), term(), term()) -> tuple().
begin_mac(Type, Subtype, Secret) ->
    Key = bytes(Secret, 2, "Bad key"),
    {init, Type, mac_parameters(Type, Subtype, byte_size(Key)), Key}.

-spec mac_parameters(term(), term(), integer()) -> list().
mac_parameters(hmac, Hash, _KeySize) ->
    _ = name(Hash) =/= unknown orelse fail(badarg, 1, "Bad digest algorithm for HMAC"),
    [{digest, name(Hash)}];
mac_parameters(cmac, Cipher, KeySize) ->
    case unsend_crypto_cipher:find(Cipher, KeySize) of
        unknown -> fail(badarg, 1, "Unknown cipher");
        bad_key_size -> fail(badarg, 2, "Bad key size");
        {Name, _} -> [{cipher, Name}]
    end;
mac_parameters(poly1305, _Subtype, 32) -> [];
mac_parameters(poly1305, _Subtype, _KeySize) -> fail(badarg, 2, "Bad key length");
mac_parameters(_Type, _Subtype, _KeySize) -> fail(badarg, 0, "Unknown mac algorithm").

-spec mac_update(term(), term()) -> reference().
mac_update(Context, Data) ->
    ok = check(unsend_native:use(Context, {mac_update, bytes(Data, 1, "Bad text")}), badarg, 0,
               "Bad ref"),
    Context.

-spec mac_final(term()) -> binary().
mac_final(Context) -> check(unsend_native:use(Context, {mac_final}), badarg, 0, "Bad ref").

-spec pbkdf2(term(), term(), term(), term(), term()) -> binary().
pbkdf2(Hash, Password, Salt, Rounds, Size) ->
    _ = name(Hash) =/= unknown orelse fail(badarg, 0, "Bad digest type"),
    _ = lists:member(Hash, [sha, sha224, sha256, sha384, sha512, sha512_224, sha512_256])
        orelse fail(badarg, 0, "Not eligible digest type"),
    _ = is_binary(Password) orelse fail(badarg, 1, "Not binary"),
    _ = is_binary(Salt) orelse fail(badarg, 2, "Not binary"),
    Parameters = [{digest, name(Hash)}, {pass, Password}, {salt, Salt},
                  {iter, positive(Rounds, 3)}],
    check(run(digest, [{derive, pbkdf2, Parameters, positive(Size, 4)}]), error, -1,
          "Low-level call failed").

-spec positive(term(), integer()) -> pos_integer().
positive(Number, _Argument) when is_integer(Number), Number > 0 -> Number;
positive(Number, Argument) when Number =:= 0; is_integer(Number), ?OTP_RELEASE >= 26 ->
    fail(badarg, Argument, "Must be > 0");
positive(_Other, Argument) -> fail(badarg, Argument, "Not integer").
