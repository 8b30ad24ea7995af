%% Ciphers for crypto. Padding is done here, and libcrypto does only that of PKCS.
-module(unsend_crypto_cipher).

-export([list/0, find/2, info/1, one_time/5, init/4, update/2, final/1, get_data/1]).
-export([aead/7, aead_init/4, aead/4]).

-import(unsend_crypto, [fail/3, check/4, bytes/3, run/2]).

-type mode() :: plain | aead.

%% What a context's note holds.
-record(note, {encrypts :: boolean(), padding :: atom(), block_size :: pos_integer(),
               padded = -1 :: integer()}).

%% libcrypto's name, the size of a key, and the kind.
-spec ciphers() -> #{atom() => {atom(), pos_integer() | any, mode()}}.
ciphers() ->
    #{aes_128_cbc => {'aes-128-cbc', 16, plain}, aes_192_cbc => {'aes-192-cbc', 24, plain},
      aes_256_cbc => {'aes-256-cbc', 32, plain}, aes_128_ecb => {'aes-128-ecb', 16, plain},
      aes_192_ecb => {'aes-192-ecb', 24, plain}, aes_256_ecb => {'aes-256-ecb', 32, plain},
      aes_128_ctr => {'aes-128-ctr', 16, plain}, aes_192_ctr => {'aes-192-ctr', 24, plain},
      aes_256_ctr => {'aes-256-ctr', 32, plain}, aes_128_ofb => {'aes-128-ofb', 16, plain},
      aes_192_ofb => {'aes-192-ofb', 24, plain}, aes_256_ofb => {'aes-256-ofb', 32, plain},
      aes_128_cfb8 => {'aes-128-cfb8', 16, plain}, aes_192_cfb8 => {'aes-192-cfb8', 24, plain},
      aes_256_cfb8 => {'aes-256-cfb8', 32, plain}, aes_128_cfb128 => {'aes-128-cfb', 16, plain},
      aes_192_cfb128 => {'aes-192-cfb', 24, plain}, aes_256_cfb128 => {'aes-256-cfb', 32, plain},
      aes_128_gcm => {'aes-128-gcm', 16, aead}, aes_192_gcm => {'aes-192-gcm', 24, aead},
      aes_256_gcm => {'aes-256-gcm', 32, aead}, aes_128_ccm => {'aes-128-ccm', 16, aead},
      aes_192_ccm => {'aes-192-ccm', 24, aead}, aes_256_ccm => {'aes-256-ccm', 32, aead},
      chacha20 => {chacha20, 32, plain}, chacha20_poly1305 => {'chacha20-poly1305', 32, aead},
      blowfish_cbc => {'bf-cbc', any, plain}, blowfish_ecb => {'bf-ecb', any, plain},
      blowfish_cfb64 => {'bf-cfb', any, plain}, blowfish_ofb64 => {'bf-ofb', any, plain},
      des_cbc => {'des-cbc', any, plain}, des_ecb => {'des-ecb', any, plain},
      des_cfb => {'des-cfb', any, plain}, des_ede3_cbc => {'des-ede3-cbc', any, plain},
      des_ede3_cfb => {'des-ede3-cfb', any, plain},
      rc2_cbc => {'rc2-cbc', any, plain}, rc4 => {rc4, any, plain}}.

-spec later_ciphers() -> #{atom() => {atom(), pos_integer(), mode()}}.
-if(?OTP_RELEASE < 27).
later_ciphers() -> #{}.
-else.
later_ciphers() ->
    #{sm4_cbc => {'sm4-cbc', 16, plain}, sm4_ecb => {'sm4-ecb', 16, plain},
      sm4_cfb => {'sm4-cfb', 16, plain}, sm4_ofb => {'sm4-ofb', 16, plain},
      sm4_ctr => {'sm4-ctr', 16, plain},
      sm4_gcm => {'sm4-gcm', 16, aead}, sm4_ccm => {'sm4-ccm', 16, aead}}.
-endif.

-spec find(term(), integer() | any) -> {atom(), mode()} | unknown | bad_key_size.
find(Cipher, KeySize) ->
    case maps:get(Cipher, ciphers(), maps:get(Cipher, later_ciphers(), unknown)) of
        {Name, Size, Mode} when Size =:= KeySize; Size =:= any; KeySize =:= any -> {Name, Mode};
        {_, _, _} -> bad_key_size;
        unknown -> unknown
    end.

-spec list() -> [atom()].
list() ->
    [Cipher || Cipher <- maps:keys(ciphers()) ++ maps:keys(later_ciphers()),
               {Name, _} <- [find(Cipher, any)], tuple_size(run(cipher, [{describe, Name}])) =:= 5].

-spec info(term()) -> map().
info(Cipher) ->
    {Name, Mode} = case find(Cipher, any) of unknown -> error(badarg, [Cipher]); Found -> Found end,
    case run(cipher, [{describe, Name}]) of
        {error, _} ->
            error(notsup, [Cipher]);
        {Id, KeySize, IvSize, BlockSize, Chaining} ->
            #{type => if Id =:= 0 -> undefined; true -> Id end, key_length => KeySize,
              iv_length => IvSize, block_size => BlockSize, prop_aead => Mode =:= aead,
              mode => element(Chaining + 1, {stream_cipher, ecb_mode, cbc_mode, cfb_mode, ofb_mode,
                                             ctr_mode, gcm_mode, ccm_mode})}
    end.

%% Without authentication

-spec one_time(term(), term(), term(), term(), term()) -> binary().
one_time(Cipher, Key, Iv, Data, Options) ->
    Text = bytes(Data, 3, "expected binary as data"),
    {Init, Note} = prepare(Cipher, Key, Iv, read_options(Options, 4)),
    [Begun, Output | Rest] =
        unsend_native:run(cipher, [Init, {cipher_update, Text} | ending(Note, byte_size(Text))]),
    ok = check_begun(Begun),
    <<Output/binary, (join_ending(Note, Rest))/binary>>.

-spec init(term(), term(), term(), term()) -> reference().
init(Cipher, _Key, _Iv, _Options) when not is_atom(Cipher) ->
    fail(badarg, 0, "Expected cipher name atom");
init(_Cipher, _Key, undefined, _Options) ->
    fail(notsup, -1, "Dynamic IV is not supported for libcrypto versions 3.0 and later");
init(Cipher, Key, Iv, Options) ->
    {Init, Note} = prepare(Cipher, Key, Iv, read_options(Options, 3)),
    {Begun, Context} = unsend_native:open(cipher, Init),
    ok = check_begun(Begun),
    ok = unsend_native:use(Context, {set_note, Note}),
    Context.

-spec check_begun(term()) -> ok.
check_begun(Answer) -> check(Answer, error, 1, "Can't initialize context, key_length").

-spec update(term(), term()) -> binary().
update(Context, Data) ->
    check(unsend_native:use(Context, {cipher_update, bytes(Data, 1, "expected binary")}), badarg, 0,
          "Bad State").

-spec final(term()) -> binary().
final(Context) ->
    {Note, Size} = get_note(Context),
    Answers = [unsend_native:use(Context, Operation) || Operation <- ending(Note, Size)],
    ok = unsend_native:use(Context, {set_note, Note#note{padded = count_padding(Note, Size)}}),
    join_ending(Note, Answers).

-spec get_data(term()) -> map().
get_data(Context) ->
    {#note{encrypts = Encrypts, padding = Padding, padded = Padded}, Size} = get_note(Context),
    #{size => Size - if Padding =:= zero; Padding =:= random -> max(Padded, 0); true -> 0 end,
      padding_size => Padded, padding_type => Padding, encrypt => Encrypts}.

-spec get_note(term()) -> {#note{}, integer()}.
get_note(Context) ->
    case unsend_native:use(Context, {get_note}) of
        {#note{}, _} = Found -> Found;
        _ -> fail(badarg, 0, "Bad State")
    end.

-spec prepare(term(), term(), term(), {boolean(), atom()}) -> {tuple(), #note{}}.
prepare(Cipher, Secret, Start, {Encrypts, Padding}) ->
    Key = bytes(Secret, 1, "Bad key"),
    _ = is_atom(Cipher) orelse fail(badarg, 0, "Cipher id is not an atom"),
    Name = case find(Cipher, byte_size(Key)) of
               unknown -> fail(badarg, 0, "Unknown cipher");
               bad_key_size -> fail(badarg, 1, "Bad key size");
               {_, aead} -> fail(badarg, 0, "Missing arguments for this cipher");
               {Found, plain} -> Found
           end,
    {_, KeySize, IvSize, BlockSize, _} = describe(Name),
    Iv = if IvSize > 0 -> bytes(Start, 2, "Bad iv type"); true -> <<>> end,
    _ = byte_size(Iv) =:= IvSize orelse fail(badarg, 2, "Bad iv size"),
    Parameters = [{padding, 0} || Padding =/= pkcs_padding]
        ++ [{keylen, byte_size(Key)} || byte_size(Key) =/= KeySize]
        ++ [{keybits, bit_size(Key)} || Cipher =:= rc2_cbc],
    {{init, Name, Encrypts, Parameters, Key, Iv},
     #note{encrypts = Encrypts, padding = Padding, block_size = BlockSize}}.

-spec describe(atom()) -> tuple().
describe(Name) ->
    check(run(cipher, [{describe, Name}]), notsup, 0,
          "Cipher not supported in this libcrypto version").

-spec read_options(term(), integer()) -> {Encrypts :: boolean(), Padding :: atom()}.
read_options(Flag, _Argument) when is_boolean(Flag); Flag =:= undefined ->
    {Flag =:= true, undefined};
read_options(Options, Argument) when length(Options) >= 0 ->
    Read = lists:foldl(fun(Option, Seen) -> read_option(Option, Seen, Argument) end, #{}, Options),
    {maps:get(encrypt, Read, true) =:= true, maps:get(padding, Read, undefined)};
read_options(_Other, Argument) ->
    fail(badarg, Argument, "Options are not a boolean or a proper list").

-spec read_option(term(), map(), integer()) -> map().
read_option({encrypt, _}, #{encrypt := _}, Argument) ->
    fail(badarg, Argument, "'encrypt' option is present more than once!");
read_option({encrypt, Flag}, Seen, _Argument) when is_boolean(Flag); Flag =:= undefined ->
    Seen#{encrypt => Flag};
read_option({encrypt, _}, _Seen, Argument) ->
    fail(badarg, Argument, "The 'encrypt' option must be a boolean!");
read_option({padding, _}, #{padding := _}, Argument) ->
    fail(badarg, Argument, "The 'padding' option is present more than once!");
read_option({padding, Padding}, Seen, Argument) ->
    _ = lists:member(Padding, [undefined, none, zero, random, pkcs_padding])
        orelse fail(badarg, Argument, "Bad 'padding' option value"),
    Seen#{padding => Padding};
read_option({Tag, _}, _Seen, Argument) ->
    fail(badarg, Argument, lists:flatten(io_lib:format("Bad tag in option: ~w", [Tag])));
read_option(_Other, _Seen, Argument) ->
    fail(badarg, Argument, "Options must be a property list!").

-spec count_padding(#note{}, integer()) -> integer().
count_padding(#note{encrypts = false}, _Size) -> -1;
count_padding(#note{padding = pkcs_padding, block_size = Block}, Size) -> Block - Size rem Block;
count_padding(#note{block_size = Block}, Size) -> (Block - Size rem Block) rem Block.

%% The operations that end a text of this size.
-spec ending(#note{}, integer()) -> [tuple()].
ending(#note{padding = undefined}, _Size) ->
    [];
ending(#note{encrypts = true, padding = zero} = Note, Size) ->
    [{cipher_update, <<0:(count_padding(Note, Size))/unit:8>>}, {cipher_final}];
ending(#note{encrypts = true, padding = random} = Note, Size) ->
    [{cipher_update, unsend_native:random_bytes(count_padding(Note, Size))}, {cipher_final}];
ending(#note{}, _Size) ->
    [{cipher_final}].

-spec join_ending(#note{}, list()) -> binary().
join_ending(Note, Answers) ->
    Text = case Note of
               #note{encrypts = true, padding = none} -> "Padding 'none' but unfilled last block";
               #note{} -> "Can't finalize"
           end,
    << <<(check(Answer, error, -1, Text))/binary>> || Answer <- Answers >>.

%% With authentication

-spec aead(term(), term(), term(), term(), term(), term(), term()) ->
          {binary(), binary()} | binary() | error.
aead(Cipher, Secret, Start, Data, More, TagOrSize, Encrypts) ->
    _ = is_boolean(Encrypts) orelse fail(badarg, 6, "Bad enc flag"),
    _ = is_atom(Cipher) orelse fail(badarg, 0, "non-atom cipher type"),
    Key = bytes(Secret, 1, "non-binary key"),
    Iv = bytes(Start, 2, "non-binary iv"),
    Text = bytes(Data, 3, "non-binary text"),
    Associated = bytes(More, 4, "non-binary AAD"),
    Tag = if not Encrypts -> bytes(TagOrSize, 5, "non-binary Tag");
             is_integer(TagOrSize), TagOrSize >= 0 -> TagOrSize;
             true -> fail(badarg, 5, "Bad Tag length")
          end,
    case run(cipher, [{aead, find_aead(Cipher, Key), Key, Iv, Text, Associated, Tag}]) of
        forged -> error;
        {error, bad_iv} -> fail(badarg, 2, "Bad IV length");
        {error, bad_tag} -> fail(badarg, 5, "Can't set tag");
        {error, _} -> fail(error, -1, "Can't get Tag");
        Result -> Result
    end.

-spec find_aead(atom(), binary()) -> atom().
find_aead(Cipher, Key) ->
    case find(Cipher, byte_size(Key)) of
        {Name, aead} -> Name;
        {_, plain} -> fail(badarg, 0, "Not aead cipher");
        _ -> fail(badarg, 0, "Unknown cipher or invalid key size")
    end.

%% The state never changes.
-spec aead_init(term(), binary(), integer(), term()) -> tuple().
aead_init(Cipher, Key, TagSize, Encrypts) ->
    _ = is_boolean(Encrypts) orelse fail(badarg, 3, "Bad enc flag"),
    _ = find_aead(Cipher, Key),
    {aead_state, Cipher, Key, TagSize, Encrypts}.

%% Here the tag follows the encrypted text.
-spec aead(term(), term(), term(), term()) -> binary() | error.
aead({aead_state, Cipher, Key, TagSize, true}, Iv, Data, More) ->
    {Text, Tag} = aead(Cipher, Key, Iv, Data, More, TagSize, true),
    <<Text/binary, Tag/binary>>;
aead({aead_state, Cipher, Key, TagSize, false}, Iv, Data, More) ->
    case bytes(Data, 2, "non-binary text") of
        Both when byte_size(Both) >= TagSize ->
            {Text, Tag} = split_binary(Both, byte_size(Both) - TagSize),
            aead(Cipher, Key, Iv, Text, More, Tag, false);
        _ ->
            error
    end;
aead(_Other, _Iv, _Data, _More) ->
    fail(badarg, 0, "Bad State").
