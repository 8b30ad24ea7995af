%% Keys for crypto: reading them, making them, and agreeing on a secret.
-module(unsend_crypto_key).

-export([curves/0, load/3, generate_rsa/2, generate_dh/3, compute_dh/3]).
-export([generate_ec/2, compute_ec/3, generate_raw/2, compute_raw/3, mod_pow/3]).

-import(unsend_crypto, [fail/3, check/4, run/2, to_number/1, random_below/1]).

-define(RSA_NUMBERS, [e, n, d, 'rsa-factor1', 'rsa-factor2', 'rsa-exponent1', 'rsa-exponent2',
                      'rsa-coefficient1']).

-spec curves() -> [atom()].
curves() ->
    [secp160k1, secp160r1, secp160r2, secp192k1, secp224k1, secp224r1, secp256k1, secp384r1,
     secp521r1, secp192r1, prime192v1, prime192v2, prime192v3, prime239v1, prime239v2, prime239v3,
     secp256r1, prime256v1, wtls7, wtls9, wtls12, brainpoolP160r1, brainpoolP160t1,
     brainpoolP192r1, brainpoolP192t1, brainpoolP224r1, brainpoolP224t1, brainpoolP256r1,
     brainpoolP256t1, brainpoolP320r1, brainpoolP320t1, brainpoolP384r1, brainpoolP384t1,
     brainpoolP512r1, brainpoolP512t1, sect163k1, sect163r1, sect163r2, sect193r1, sect193r2,
     sect233k1, sect233r1, sect239k1, sect283k1, sect283r1, sect409k1, sect409r1, sect571k1,
     sect571r1, c2pnb163v1, c2pnb163v2, c2pnb163v3, c2pnb176v1, c2tnb191v1, c2tnb191v2, c2tnb191v3,
     c2pnb208w1, c2tnb239v1, c2tnb239v2, c2tnb239v3, c2pnb272w1, c2pnb304w1, c2tnb359v1,
     c2pnb368w1, c2tnb431r1, wtls3, wtls5, wtls10, wtls11, secp112r1, secp112r2, secp128r1,
     secp128r2, wtls6, wtls8, sect113r1, sect113r2, sect131r1, sect131r2, wtls1, wtls4, ipsec3,
     ipsec4, ed25519, ed448, x25519, x448].

%% The operation that loads a key, as crypto.erl passes it on. It fails if the key is bad.
-spec load(term(), public | private, term()) -> tuple().
load(Algorithm, Side, Key) ->
    try describe(Algorithm, Side, Key) of
        {Type, Parameters} -> {load, Type, Parameters}
    catch
        error:_ -> {load, none, []}
    end.

-spec describe(term(), public | private, term()) -> {atom(), list()}.
describe(rsa, public, [_, _] = Key) -> {rsa, numbers([e, n], Key)};
describe(rsa, private, [_, _, _] = Key) -> {rsa, numbers([e, n, d], Key)};
describe(rsa, private, Key) -> {rsa, numbers(?RSA_NUMBERS, Key)};
describe(dss, public, Key) -> {dsa, numbers([p, q, g, pub], Key)};
describe(dss, private, Key) -> {dsa, numbers([p, q, g, priv], Key)};
describe(ecdsa, public, {Curve, <<Point/binary>>}) -> {ec, [{pub, Point} | curve(Curve)]};
describe(ecdsa, private, {Curve, Secret}) -> {ec, [{priv, to_number(Secret)} | curve(Curve)]};
describe(eddsa, Side, [Key, Curve]) when Curve =:= ed25519; Curve =:= ed448 ->
    describe(raw, Side, {Curve, Key});
describe(raw, public, {Curve, <<Key/binary>>}) -> {Curve, [{pub, Key}]};
describe(raw, private, {Curve, <<Key/binary>>}) -> {Curve, [{priv, Key}]}.

-spec numbers([atom()], [binary()]) -> list().
numbers(Names, Values) -> [{Name, to_number(Value)} || {Name, Value} <- lists:zip(Names, Values)].

%% libcrypto knows the usual curves by their numbers too.
-spec curve(term()) -> list().
curve({{Field, {A, B, _Seed}, <<Generator/binary>>, Order, Cofactor}, _Name}) ->
    field(Field) ++ [{generator, Generator} | numbers([a, b, order], [A, B, Order])]
        ++ [{cofactor, to_number(Cofactor)} || is_binary(Cofactor)].

-spec field(tuple()) -> list().
field({prime_field, Prime}) ->
    [{'field-type', 'prime-field'}, {p, to_number(Prime)}];
field({characteristic_two_field, Degree, Basis}) ->
    [_ | Powers] = tuple_to_list(Basis),
    [{'field-type', 'characteristic-two-field'},
     {p, lists:sum([1 bsl Power || Power <- [Degree, 0 | Powers]])}].

-spec generate_rsa(term(), term()) -> [binary()].
generate_rsa(Bits, Exponent) ->
    _ = is_integer(Bits) andalso Bits >= 0 orelse fail(badarg, 0, "Can't get unsigned int"),
    _ = Bits >= 256 orelse fail(badarg, 0, "Can't be < 256"),
    _ = is_binary(Exponent) orelse fail(badarg, 1, "Can't get binary"),
    Generate = {generate, rsa, [{bits, Bits}, {e, to_number(Exponent)}]},
    [Answer | Numbers] =
        unsend_native:run_with_random(key, [Generate | [{get_number, N} || N <- ?RSA_NUMBERS]]),
    ok = check(Answer, error, -1, "Can't generate RSA key-pair"),
    Numbers.

%% Diffie-Hellman

-spec generate_dh(term(), term(), term()) -> {binary(), binary()}.
generate_dh(Given, Group, Bits) ->
    _ = is_binary(Given) orelse Given =:= undefined orelse fail(badarg, 0, "PrivKeyIn"),
    {Prime, Generator} = read_group(Group, 1),
    _ = is_integer(Bits) andalso Bits >= 0 orelse fail(badarg, 3, "Bad value of length element"),
    Private = if is_binary(Given) -> to_number(Given);
                 Bits > 0, Prime bsr Bits > 0 -> 1 bsl (Bits - 1) + random_below(1 bsl (Bits - 1));
                 true -> 2 + random_below(Prime div 2)
              end,
    {binary:encode_unsigned(mod_pow(Generator, Private, Prime)), binary:encode_unsigned(Private)}.

-spec compute_dh(term(), term(), term()) -> binary().
compute_dh(Theirs, Mine, Group) ->
    _ = is_binary(Theirs) orelse fail(badarg, 0, "Bad peer public key; binary expected"),
    _ = is_binary(Mine) orelse fail(badarg, 1, "Bad private key; binary expected"),
    {Prime, _} = read_group(Group, 2),
    case to_number(Theirs) of
        Public when 1 < Public, Public < Prime - 1 ->
            binary:encode_unsigned(mod_pow(Public, to_number(Mine), Prime));
        _ ->
            fail(error, -1, "Can't derive secret or set peer")
    end.

-spec read_group(term(), integer()) -> {pos_integer(), integer()}.
read_group([<<Prime/binary>>, <<Generator/binary>>], Argument) ->
    _ = to_number(Prime) > 3 orelse fail(badarg, Argument, "Bad value of P"),
    {to_number(Prime), to_number(Generator)};
read_group(_Other, Argument) ->
    fail(badarg, Argument, "Bad value of P").

-spec mod_pow(integer(), integer(), integer()) -> integer().
mod_pow(Base, Exponent, Modulus) ->
    case run(key, [{mod_pow, Base, Exponent, Modulus}]) of
        {error, _} -> error(badarg);
        Power -> Power
    end.

%% Elliptic curves

-spec generate_ec(term(), term()) -> {binary(), binary()}.
generate_ec(Curve, Given) ->
    Parameters = read_curve(Curve, 0),
    {order, Order} = lists:keyfind(order, 1, Parameters),
    Private = if is_binary(Given) -> to_number(Given);
                 Given =:= undefined -> 1 + random_below(Order - 1);
                 true -> fail(badarg, 1, "Couldn't get private key")
              end,
    Public = check(run(key, [{multiply_generator, Parameters, Private}]), badarg, 1,
                   "Couldn't get public key"),
    Size = byte_size(binary:encode_unsigned(max(Order, Private))),
    {Public, <<Private:Size/unit:8>>}.

-spec read_curve(term(), integer()) -> list().
read_curve(Curve, Argument) ->
    try curve(Curve) catch error:_ -> fail(badarg, Argument, "Bad curve def. Expect 5-tuple.") end.

-spec compute_ec(term(), term(), term()) -> binary().
compute_ec(Theirs, Curve, Mine) ->
    _ = is_binary(Theirs) orelse fail(badarg, 0, "Bad peer public key; binary expected"),
    _ = read_curve(Curve, 1),
    _ = is_binary(Mine) orelse fail(badarg, 2, "Bad private key; integer expected"),
    check(agree(load(ecdsa, private, {Curve, Mine}), load(ecdsa, public, {Curve, Theirs})), error,
          -1, "Can't do fromdata").

-spec agree(tuple(), tuple()) -> term().
agree(LoadMine, LoadTheirs) -> run(key, [LoadMine, setelement(1, LoadTheirs, agree)]).

%% On these curves any bytes are a private key.
-spec generate_raw(term(), term()) -> {binary(), binary()}.
generate_raw(Curve, undefined) ->
    case #{x25519 => 32, ed25519 => 32, x448 => 56, ed448 => 57} of
        #{Curve := Size} -> generate_raw(Curve, unsend_native:random_bytes(Size));
        #{} -> fail(badarg, 0, "Bad curve")
    end;
generate_raw(Curve, Private) ->
    _ = is_binary(Private) orelse fail(badarg, 1, "Can't get max size"),
    {check(run(key, [load(raw, private, {Curve, Private}), {get_raw_public_key}]), error, 1,
           "Can't EVP_PKEY_new_raw_private_key"),
     Private}.

-spec compute_raw(atom(), term(), term()) -> binary().
compute_raw(Curve, Theirs, Mine) ->
    _ = is_binary(Theirs) andalso is_binary(Mine) orelse fail(badarg, 1, "Binary expected"),
    case agree(load(raw, private, {Curve, Mine}), load(raw, public, {Curve, Theirs})) of
        {error, bad_peer} -> fail(badarg, 1, "Not a raw public peer key");
        Answer -> check(Answer, error, -1, "Can't derive")
    end.
