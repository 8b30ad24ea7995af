-module(crypto_keys).
-include("native.hrl").

%% What is random can only be checked against itself.
main() ->
    ?SHOW({crypto:supports(curves), crypto:supports(rsa_opts)}),
    ?SHOW([rsa, dss, dh, ec_gf2m, ecdsa, ecdh, eddsa, eddh, srp] -- crypto:supports(public_keys)),
    [?SHOW(crypto:mod_pow(B, E, M)) || {B, E, M} <- [{2, 100, 1001}, {3, 1, 3}, {<<7>>, 0, 5}]],
    rsa(),
    dss(),
    curves(),
    edwards(),
    groups().

%% Both factors are Mersenne primes.
rsa_key() ->
    {P, Q, E} = {1 bsl 607 - 1, 1 bsl 521 - 1, 65537},
    D = inverse(E, (P - 1) * (Q - 1)),
    [E, P * Q, D, P, Q, D rem (P - 1), D rem (Q - 1), inverse(Q, P)].

inverse(1, _) -> 1;
inverse(A, M) -> (1 + M * (A - inverse(M rem A, A))) div A rem M.

rsa() ->
    [E, N, D | _] = Key = rsa_key(),
    [?SHOW(crypto:sign(rsa, Hash, Data, Private, Options))
     || {Hash, Data, Private, Options} <-
            [{sha256, "text", Key, []}, {sha, {digest, bytes(20)}, [E, N, D], []},
             {none, bytes(36), Key, []}, {md5, <<>>, Key, [{rsa_padding, rsa_pkcs1_padding}]},
             {sha256, "text", Key, [{rsa_padding, rsa_x931_padding}]},
             {sha256, "text", Key, [{rsa_padding, rsa_pkcs1_pss_padding}, {rsa_pss_saltlen, 0}]},
             {sha, {digest, bytes(5)}, Key, []}, {nothing, "text", Key, []}, {sha, atom, Key, []},
             {sha, "text", [E, N], []}, {sha, "text", Key, [{a, b}]}, {sha, "text", Key, atom}]],
    [begin
         Options = [{rsa_padding, rsa_pkcs1_pss_padding} | More],
         Signature = crypto:sign(rsa, sha256, "text", Key, Options),
         ?SHOW([crypto:verify(rsa, sha256, Text, Signature, [E, N], Given)
                || {Text, Given} <- [{"text", Options}, {"other", Options}, {"text", []}]])
     end || More <- [[], [{rsa_pss_saltlen, -1}, {rsa_mgf1_md, sha384}]]],
    ?SHOW(crypto:verify(rsa, sha, "text", <<"short">>, [E, N])),
    ?SHOW(crypto:verify(rsa, sha, "text", "list", [E, N])),
    [?SHOW(crypto:private_decrypt(rsa, crypto:public_encrypt(rsa, Text, [E, N], Options), Key, Options))
     || {Text, Options} <- [{<<"text">>, []}, {<<"text">>, rsa_pkcs1_oaep_padding},
                            {<<"text">>, [{rsa_padding, rsa_pkcs1_oaep_padding}, {rsa_oaep_md, sha256},
                                          {rsa_mgf1_md, sha256}, {rsa_oaep_label, <<"label">>}]},
                            {bytes(141), rsa_no_padding}, {bytes(200), []}, {<<"text">>, nothing}]],
    Signed = crypto:private_encrypt(rsa, <<"text">>, Key, rsa_pkcs1_padding),
    ?SHOW({Signed, crypto:public_decrypt(rsa, Signed, [E, N], rsa_pkcs1_padding)}),
    ?SHOW(crypto:private_decrypt(rsa, bytes(141), Key, rsa_pkcs1_oaep_padding)),
    {Public, Private} = crypto:generate_key(rsa, {1024, 65537}),
    ?SHOW({hd(Public), [byte_size(Part) || Part <- Public], length(Private)}),
    ?SHOW(crypto:verify(rsa, sha, "text", crypto:sign(rsa, sha, "text", Private), Public)),
    ?SHOW(crypto:generate_key(rsa, {100, 3})).

%% Q is the order of a curve, and so a prime.
dss() ->
    Q = binary:decode_unsigned(element(4, crypto:ec_curve(brainpoolP160r1))),
    P = find_prime((1 bsl 1023 div Q) band -2 * Q + 2 * Q + 1, 2 * Q),
    G = power(2, (P - 1) div Q, P),
    Signature = crypto:sign(dss, sha, "text", [P, Q, G, 12345]),
    ?SHOW([crypto:verify(dss, sha, Text, Signature, [P, Q, G, power(G, 12345, P)])
           || Text <- ["text", "other"]]).

find_prime(N, Step) ->
    case power(2, N - 1, N) of 1 -> N; _ -> find_prime(N + Step, Step) end.

power(Base, Exponent, Modulus) -> binary:decode_unsigned(crypto:mod_pow(Base, Exponent, Modulus)).

curves() ->
    [begin
         {Public, Private} = crypto:generate_key(ecdh, Curve, bytes(14)),
         {Other, Secret} = crypto:generate_key(ecdh, Curve),
         Signature = crypto:sign(ecdsa, sha256, "text", [Secret, Curve]),
         ?SHOW({Public, Private, byte_size(Other), crypto:compute_key(ecdh, Public, Private, Curve)}),
         ?SHOW(crypto:compute_key(ecdh, Other, Private, Curve)
               =:= crypto:compute_key(ecdh, Public, Secret, Curve)),
         ?SHOW([crypto:verify(ecdsa, sha256, "text", Signature, [Key, Curve])
                || Key <- [Other, Public]])
     end || Curve <- [secp256r1, secp384r1, secp521r1, secp256k1, brainpoolP256r1, sect163k1,
                      sect233r1, crypto:ec_curve(secp224r1)]],
    ?SHOW(crypto:generate_key(ecdh, nothing)),
    ?SHOW(crypto:compute_key(ecdh, <<4, (bytes(64))/binary>>, bytes(14), secp256r1)).

edwards() ->
    [begin
         {Public, Private} = crypto:generate_key(eddsa, Curve, bytes(Size)),
         Signature = crypto:sign(eddsa, none, "text", [Private, Curve]),
         ?SHOW({Public, Private, Signature}),
         ?SHOW([crypto:verify(eddsa, none, Text, Signature, [Public, Curve]) || Text <- ["text", ""]]),
         ?SHOW(crypto:sign(eddsa, none, "text", [bytes(5), Curve]))
     end || {Curve, Size} <- [{ed25519, 32}, {ed448, 57}]],
    [begin
         {Public, Private} = crypto:generate_key(ecdh, Curve, bytes(Size)),
         {Other, Secret} = crypto:generate_key(eddh, Curve),
         ?SHOW({Public, crypto:compute_key(ecdh, Public, Private, Curve)}),
         ?SHOW(crypto:compute_key(eddh, Other, Private, Curve)
               =:= crypto:compute_key(eddh, Public, Secret, Curve)),
         ?SHOW(crypto:compute_key(eddh, bytes(5), Private, Curve)),
         ?SHOW(crypto:compute_key(eddh, <<0:Size/unit:8>>, Private, Curve))
     end || {Curve, Size} <- [{x25519, 32}, {x448, 56}]].

groups() ->
    Prime = 1 bsl 1279 - 1,
    Private = bytes(30),
    Public = crypto:mod_pow(5, Private, Prime),
    ?SHOW(crypto:compute_key(dh, Public, Private, [Prime, 5])),
    [begin
         {Other, Secret} = crypto:generate_key(dh, Group),
         ?SHOW(crypto:compute_key(dh, Other, Private, [Prime, 5])
               =:= crypto:compute_key(dh, Public, Secret, [Prime, 5]))
     end || Group <- [[Prime, 5], [Prime, 5, 256]]],
    ?SHOW(crypto:compute_key(dh, 1, Private, [Prime, 5])),

    {N, G, Key} = {binary:encode_unsigned(Prime), <<5>>, bytes(20)},
    Verifier = crypto:mod_pow(G, Key, N),
    Host = crypto:generate_key(srp, {host, [Verifier, G, N, '6a']}, bytes(32)),
    User = crypto:generate_key(srp, {user, [G, N, '6a']}, bytes(31)),
    ?SHOW({Host, User, crypto:compute_key(srp, element(1, Host), User, {user, [Key, N, G, '6a']}),
           crypto:compute_key(srp, element(1, User), Host, {host, [Verifier, N, '6a']})}),
    ?SHOW(crypto:compute_key(srp, N, Host, {host, [Verifier, N, '6a']})).
