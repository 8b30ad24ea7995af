%% The native functions of asn1: between BER and its tree of {Tag, Bytes | Children}.
%%
%% A tag is its class, shifted by 16 bits, plus its number.
-module(unsend_patch_asn1rt_nif).

-export([decode_ber_tlv_raw/1, encode_ber_tlv/1]).

-unsend_without_on_load(true).

-type tree() :: {non_neg_integer(), binary() | [tree()]}.

%% An error has the position of the byte at fault.
-spec decode_ber_tlv_raw(iodata()) -> {tree(), binary()} | {error, {atom(), integer()}}.
decode_ber_tlv_raw(Data) ->
    Bytes = iolist_to_binary(Data),
    try decode(Bytes, 0, byte_size(Bytes)) of
        {Tree, End} -> {Tree, binary_part(Bytes, End, byte_size(Bytes) - End)}
    catch
        throw:Fault -> {error, Fault}
    end.

-spec decode(binary(), integer(), integer()) -> {tree(), integer()}.
decode(_Bytes, At, End) when At + 2 > End ->
    throw({invalid_value, At});
decode(Bytes, At, End) ->
    <<_:At/binary, Class:2, Constructed:1, Short:5, _/binary>> = Bytes,
    {Number, Next} = if Short < 31 -> {Short, At + 1};
                        At + 3 > End -> throw({invalid_value, At});
                        true -> decode_number(Bytes, At + 1)
                     end,
    _ = Next < End orelse throw({invalid_value, Next}),
    {Value, After} = decode_value(Constructed, decode_length(Bytes, Next, End), Bytes, End),
    {{Class bsl 16 + Number, Value}, After}.

-spec decode_number(binary(), integer()) -> {integer(), integer()}.
decode_number(Bytes, At) ->
    case Bytes of
        <<_:At/binary, 0:1, Number:7, _/binary>> -> {Number, At + 1};
        <<_:At/binary, 1:1, High:7, 0:1, Low:7, _/binary>> -> {High bsl 7 + Low, At + 2};
        _ -> throw({invalid_tag, At + 1})
    end.

-spec decode_length(binary(), integer(), integer()) -> {integer() | indefinite, integer()}.
decode_length(Bytes, At, End) ->
    case Bytes of
        <<_:At/binary, 0:1, Length:7, _/binary>> when At + 1 + Length =< End ->
            {Length, At + 1};
        <<_:At/binary, 0:1, _/bits>> ->
            throw({invalid_value, At});
        <<_:At/binary, 1:1, 0:7, _/binary>> ->
            {indefinite, At + 1};
        <<_:At/binary, 1:1, Size:7, _/binary>> when At + 1 + Size > End ->
            throw({invalid_length, At});
        <<_:At/binary, 1:1, Size:7, Length:Size/unit:8, _/binary>> ->
            _ = At + 1 + Size + Length =< End orelse throw({invalid_value, At + Size}),
            {Length, At + 1 + Size}
    end.

-spec decode_value(0 | 1, {integer() | indefinite, integer()}, binary(), integer()) ->
          {binary() | [tree()], integer()}.
decode_value(0, {indefinite, At}, _Bytes, _End) -> throw({invalid_length, At});
decode_value(1, {indefinite, At}, Bytes, End) -> decode_until_zeros(Bytes, At, End, []);
decode_value(0, {Length, At}, Bytes, _End) -> {binary_part(Bytes, At, Length), At + Length};
decode_value(1, {Length, At}, Bytes, _End) -> {decode_all(Bytes, At, At + Length), At + Length}.

-spec decode_all(binary(), integer(), integer()) -> [tree()].
decode_all(_Bytes, End, End) ->
    [];
decode_all(Bytes, At, End) ->
    {Tree, Next} = decode(Bytes, At, End),
    [Tree | decode_all(Bytes, Next, End)].

-spec decode_until_zeros(binary(), integer(), integer(), [tree()]) -> {[tree()], integer()}.
decode_until_zeros(_Bytes, At, End, _Trees) when At + 2 > End ->
    throw({invalid_length, At});
decode_until_zeros(Bytes, At, _End, Trees) when binary_part(Bytes, At, 2) =:= <<0, 0>> ->
    {lists:reverse(Trees), At + 2};
decode_until_zeros(Bytes, At, End, Trees) ->
    {Tree, Next} = decode(Bytes, At, End),
    decode_until_zeros(Bytes, Next, End, [Tree | Trees]).

-spec encode_ber_tlv(tree()) -> binary() | {error, integer()}.
encode_ber_tlv(Tree) ->
    try encode(Tree) catch error:_ -> {error, -1} end.

-spec encode(tree()) -> binary().
encode({Tag, Bytes}) when is_binary(Bytes) -> encode(Tag, 0, Bytes);
encode({Tag, Children}) -> encode(Tag, 1, << <<(encode(Child))/binary>> || Child <- Children >>).

-spec encode(integer(), 0 | 1, binary()) -> binary().
encode(Tag, Constructed, Bytes) ->
    <<(Tag bsr 16):2, Constructed:1, (encode_number(Tag band 16#ffff))/bits,
      (encode_length(byte_size(Bytes)))/binary, Bytes/binary>>.

-spec encode_number(integer()) -> bitstring().
encode_number(Number) when Number < 31 -> <<Number:5>>;
encode_number(Number) ->
    Leading = << <<1:1, (Number bsr Shift):7>> || Shift <- [14, 7], Number bsr Shift > 0 >>,
    <<31:5, Leading/binary, 0:1, Number:7>>.

-spec encode_length(integer()) -> binary().
encode_length(Length) when Length < 128 -> <<Length>>;
encode_length(Length) ->
    Bytes = binary:encode_unsigned(Length),
    <<1:1, (byte_size(Bytes)):7, Bytes/binary>>.
