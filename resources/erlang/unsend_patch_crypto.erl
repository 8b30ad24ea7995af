%% The native functions of crypto. Those that are not here, for engines and for post-quantum keys,
%% stop the run by name.
-module(unsend_patch_crypto).

-export([hash_algorithms/0, mac_algorithms/0, hash_info_nif/1, hash_nif/2, hash_init_nif/1]).
-export([hash_update_nif/2, hash_final_nif/1, mac_nif/4, mac_init_nif/3, mac_update_nif/2]).
-export([mac_final_nif/1, pbkdf2_hmac_nif/5, cipher_algorithms/0, cipher_info_nif/1]).
-export([ng_crypto_one_time_nif/5, ng_crypto_init_nif/4, ng_crypto_update_nif/2]).
-export([ng_crypto_final_nif/1, ng_crypto_get_data_nif/1, aead_cipher_nif/7, pubkey_algorithms/0]).
-export([curve_algorithms/0, rsa_opts_algorithms/0, pkey_sign_nif/5, pkey_verify_nif/6]).
-export([pkey_crypt_nif/6, rsa_generate_key_nif/2, dh_generate_key_nif/4, dh_compute_key_nif/3]).
-export([ec_generate_key_nif/2, ecdh_compute_key_nif/3, evp_generate_key_nif/2]).
-export([evp_compute_key_nif/3, info_lib/0, info_nif/0, info_fips/0, enable_fips_mode_nif/1]).
-export([max_bytes/0, do_exor/2, hash_equals_nif/2, strong_rand_bytes_nif/1]).
-export([strong_rand_range_nif/1, rand_uniform_nif/2, rand_seed_nif/1, mod_exp_nif/4]).
-export([srp_value_B_nif/5, srp_user_secret_nif/7, srp_host_secret_nif/5]).
-if(?OTP_RELEASE >= 26).
-export([hash_final_xof_nif/2]).
-endif.
-if(?OTP_RELEASE >= 28).
-export([aead_cipher_init_nif/4, aead_cipher_nif/4, kem_algorithms_nif/0]).
-endif.

-import(unsend_crypto, [to_number/1]).
-import(unsend_crypto_key, [mod_pow/3]).

-unsend_without_on_load(true).

%% The library

-spec info_lib() -> [{binary(), integer(), binary()}].
info_lib() ->
    {Number, Text} = unsend_crypto:run(digest, [{version}]),
    [{<<"OpenSSL">>, Number, Text}].

-spec info_nif() -> map().
info_nif() ->
    [{_, _, Text}] = info_lib(),
    #{compile_type => normal, link_type => dynamic, fips_provider_available => false,
      cryptolib_version_compiled => binary_to_list(Text),
      cryptolib_version_linked => binary_to_list(Text)}.

-spec info_fips() -> not_supported.
info_fips() -> not_supported.

-spec enable_fips_mode_nif(boolean()) -> boolean().
enable_fips_mode_nif(Enable) when is_boolean(Enable) -> not Enable;
enable_fips_mode_nif(Other) -> error(badarg, [Other]).

%% There is no scheduler to hold up, so data need not be cut into pieces.
-spec max_bytes() -> pos_integer().
max_bytes() -> 1 bsl 30.

-spec do_exor(binary(), binary()) -> binary().
do_exor(A, B) when byte_size(A) =:= byte_size(B) -> unsend_crypto:run(digest, [{exor, A, B}]);
do_exor(A, B) -> error(badarg, [A, B]).

-spec hash_equals_nif(term(), term()) -> boolean().
hash_equals_nif(<<A/binary>>, <<B/binary>>) when byte_size(A) =:= byte_size(B) -> A =:= B;
hash_equals_nif(A, B) -> error(badarg, [A, B]).

%% Random numbers

-spec strong_rand_bytes_nif(term()) -> binary().
strong_rand_bytes_nif(Size) -> unsend_native:random_bytes(Size).

-spec strong_rand_range_nif(binary()) -> binary() | false.
strong_rand_range_nif(Range) ->
    to_number(Range) > 0 andalso to_bytes(unsend_crypto:random_below(to_number(Range))).

%% Each number follows its size.
-spec rand_uniform_nif(binary(), binary()) -> binary().
rand_uniform_nif(<<Size:32, From:Size/unit:8>>, <<Length:32, To:Length/unit:8>>) when From < To ->
    with_size(to_bytes(From + unsend_crypto:random_below(To - From)));
rand_uniform_nif(From, To) ->
    error(badarg, [From, To]).

-spec rand_seed_nif(binary()) -> ok.
rand_seed_nif(_Entropy) -> ok.

-spec to_bytes(non_neg_integer()) -> binary().
to_bytes(0) -> <<>>;
to_bytes(Number) -> binary:encode_unsigned(Number).

-spec with_size(binary()) -> binary().
with_size(Bytes) -> <<(byte_size(Bytes)):32, Bytes/binary>>.

%% Hashes and MACs

-spec hash_algorithms() -> [atom()].
hash_algorithms() -> unsend_crypto_hash:list().

-spec mac_algorithms() -> [atom()].
mac_algorithms() -> [cmac, hmac, poly1305].

-spec hash_info_nif(term()) -> map().
hash_info_nif(Type) -> unsend_crypto_hash:info(Type).

-spec hash_nif(term(), term()) -> binary().
hash_nif(Type, Data) -> unsend_crypto_hash:hash(Type, Data).

-spec hash_init_nif(term()) -> unsend_crypto_hash:state().
hash_init_nif(Type) -> unsend_crypto_hash:init(Type).

-spec hash_update_nif(term(), term()) -> unsend_crypto_hash:state().
hash_update_nif(State, Data) -> unsend_crypto_hash:update(State, Data).

-spec hash_final_nif(term()) -> binary().
hash_final_nif(State) -> unsend_crypto_hash:final(State).

-spec mac_nif(term(), term(), term(), term()) -> binary().
mac_nif(Type, Subtype, Key, Data) -> unsend_crypto_hash:mac(Type, Subtype, Key, Data).

-spec mac_init_nif(term(), term(), term()) -> reference().
mac_init_nif(Type, Subtype, Key) -> unsend_crypto_hash:mac_init(Type, Subtype, Key).

-spec mac_update_nif(term(), term()) -> reference().
mac_update_nif(Context, Data) -> unsend_crypto_hash:mac_update(Context, Data).

-spec mac_final_nif(term()) -> binary().
mac_final_nif(Context) -> unsend_crypto_hash:mac_final(Context).

-spec pbkdf2_hmac_nif(term(), term(), term(), term(), term()) -> binary().
pbkdf2_hmac_nif(Hash, Password, Salt, Rounds, Size) ->
    unsend_crypto_hash:pbkdf2(Hash, Password, Salt, Rounds, Size).

%% Ciphers

-spec cipher_algorithms() -> [atom()].
cipher_algorithms() -> unsend_crypto_cipher:list().

-spec cipher_info_nif(term()) -> map().
cipher_info_nif(Cipher) -> unsend_crypto_cipher:info(Cipher).

-spec ng_crypto_one_time_nif(term(), term(), term(), term(), term()) -> binary().
ng_crypto_one_time_nif(Cipher, Key, Iv, Data, Options) ->
    unsend_crypto_cipher:one_time(Cipher, Key, Iv, Data, Options).

-spec ng_crypto_init_nif(term(), term(), term(), term()) -> reference().
ng_crypto_init_nif(Cipher, Key, Iv, Options) -> unsend_crypto_cipher:init(Cipher, Key, Iv, Options).

-spec ng_crypto_update_nif(term(), term()) -> binary().
ng_crypto_update_nif(Context, Data) -> unsend_crypto_cipher:update(Context, Data).

-spec ng_crypto_final_nif(term()) -> binary().
ng_crypto_final_nif(Context) -> unsend_crypto_cipher:final(Context).

-spec ng_crypto_get_data_nif(term()) -> map().
ng_crypto_get_data_nif(Context) -> unsend_crypto_cipher:get_data(Context).

-spec aead_cipher_nif(term(), term(), term(), term(), term(), term(), term()) -> term().
aead_cipher_nif(Cipher, Key, Iv, Data, More, Tag, Encrypts) ->
    unsend_crypto_cipher:aead(Cipher, Key, Iv, Data, More, Tag, Encrypts).

%% Public keys

-spec pubkey_algorithms() -> [atom()].
pubkey_algorithms() -> [rsa, dss, dh, ec_gf2m, ecdsa, ecdh, eddsa, eddh, srp].

-spec curve_algorithms() -> [atom()].
curve_algorithms() -> unsend_crypto_key:curves().

-spec rsa_opts_algorithms() -> [atom()].
rsa_opts_algorithms() ->
    [rsa_pkcs1_pss_padding, rsa_pss_saltlen, rsa_mgf1_md, rsa_pkcs1_oaep_padding, rsa_oaep_label,
     rsa_oaep_md, signature_md, rsa_pkcs1_padding, rsa_x931_padding, rsa_no_padding].

-spec pkey_sign_nif(term(), term(), term(), term(), term()) -> binary().
pkey_sign_nif(Algorithm, Hash, Data, Key, Options) ->
    unsend_crypto_sign:sign(Algorithm, Hash, Data, Key, Options).

-spec pkey_verify_nif(term(), term(), term(), term(), term(), term()) -> boolean().
pkey_verify_nif(Algorithm, Hash, Data, Signature, Key, Options) ->
    unsend_crypto_sign:verify(Algorithm, Hash, Data, Signature, Key, Options).

-spec pkey_crypt_nif(term(), term(), term(), term(), term(), term()) -> binary().
pkey_crypt_nif(Algorithm, Data, Key, Options, IsPrivate, Encrypts) ->
    unsend_crypto_sign:crypt(Algorithm, Data, Key, Options, IsPrivate, Encrypts).

-spec rsa_generate_key_nif(term(), term()) -> [binary()].
rsa_generate_key_nif(Bits, Exponent) -> unsend_crypto_key:generate_rsa(Bits, Exponent).

-spec dh_generate_key_nif(term(), term(), term(), term()) -> {binary(), binary()}.
dh_generate_key_nif(Private, Group, _Format, Bits) ->
    unsend_crypto_key:generate_dh(Private, Group, Bits).

-spec dh_compute_key_nif(term(), term(), term()) -> binary().
dh_compute_key_nif(Theirs, Mine, Group) -> unsend_crypto_key:compute_dh(Theirs, Mine, Group).

-spec ec_generate_key_nif(term(), term()) -> {binary(), binary()}.
ec_generate_key_nif(Curve, Private) -> unsend_crypto_key:generate_ec(Curve, Private).

-spec ecdh_compute_key_nif(term(), term(), term()) -> binary().
ecdh_compute_key_nif(Theirs, Curve, Mine) -> unsend_crypto_key:compute_ec(Theirs, Curve, Mine).

-spec evp_generate_key_nif(term(), term()) -> {binary(), binary()}.
evp_generate_key_nif(Curve, Private) -> unsend_crypto_key:generate_raw(Curve, Private).

-spec evp_compute_key_nif(term(), term(), term()) -> binary().
evp_compute_key_nif(Curve, Theirs, Mine) -> unsend_crypto_key:compute_raw(Curve, Theirs, Mine).

%% Modular arithmetic, and SRP as in RFC 5054

-spec mod_exp_nif(binary(), binary(), binary(), 0) -> binary().
mod_exp_nif(Base, Exponent, Modulus, _Format) ->
    to_bytes(mod_pow(to_number(Base), to_number(Exponent), to_number(Modulus))).

-spec srp_value_B_nif(binary(), binary(), binary(), binary(), binary()) -> binary() | error.
srp_value_B_nif(Multiplier, Verifier, Generator, Private, Prime) ->
    [K, V, G, B, N] = numbers([Multiplier, Verifier, Generator, Private, Prime]),
    case (K * V + mod_pow(G, B, N)) rem N of
        0 -> error;
        Public -> to_bytes(Public)
    end.

-spec srp_user_secret_nif(binary(), binary(), binary(), binary(), binary(), binary(), binary()) ->
          binary() | error.
srp_user_secret_nif(Private, Scrambler, Theirs, Multiplier, Generator, Key, Prime) ->
    case numbers([Private, Scrambler, Theirs, Multiplier, Generator, Key, Prime]) of
        [_, _, B, _, _, _, N] when B rem N =:= 0 -> error;
        [A, U, B, K, G, X, N] -> to_bytes(mod_pow(B - K * mod_pow(G, X, N), A + U * X, N))
    end.

-spec srp_host_secret_nif(binary(), binary(), binary(), binary(), binary()) -> binary() | error.
srp_host_secret_nif(Verifier, Private, Scrambler, Theirs, Prime) ->
    case numbers([Verifier, Private, Scrambler, Theirs, Prime]) of
        [_, _, _, A, N] when A rem N =:= 0 -> error;
        [V, B, U, A, N] -> to_bytes(mod_pow(A * mod_pow(V, U, N), B, N))
    end.

-spec numbers([binary()]) -> [non_neg_integer()].
numbers(Binaries) -> [to_number(Bytes) || Bytes <- Binaries].

%% Of later releases

-if(?OTP_RELEASE >= 26).
-spec hash_final_xof_nif(unsend_crypto_hash:state(), term()) -> binary().
hash_final_xof_nif(State, Bits) -> unsend_crypto_hash:final(State, Bits).
-endif.

-if(?OTP_RELEASE >= 28).
-spec aead_cipher_init_nif(term(), binary(), integer(), term()) -> tuple().
aead_cipher_init_nif(Cipher, Key, TagSize, Encrypts) ->
    unsend_crypto_cipher:aead_init(Cipher, Key, TagSize, Encrypts).

-spec aead_cipher_nif(term(), term(), term(), term()) -> binary() | error.
aead_cipher_nif(State, Iv, Data, More) -> unsend_crypto_cipher:aead(State, Iv, Data, More).

-spec kem_algorithms_nif() -> [].
kem_algorithms_nif() -> [].
-endif.
