%% The native functions of zlib, as requests to a stream of engine/native/us-zlib.c.
-module(unsend_patch_zlib).

-export([open_nif/0, close_nif/1, set_controller_nif/2, enqueue_nif/2]).
-export([getStash_nif/1, setStash_nif/2, clearStash_nif/1]).
-export([deflateInit_nif/6, deflateSetDictionary_nif/2, deflateReset_nif/1, deflateEnd_nif/1]).
-export([deflateParams_nif/3, deflate_nif/4]).
-export([inflateInit_nif/3, inflateSetDictionary_nif/2, inflateReset_nif/1, inflateEnd_nif/1]).
-export([inflateGetDictionary_nif/1, inflate_nif/4]).
-if(?OTP_RELEASE < 27).
-export([crc32_nif/1, getBufSize_nif/1, setBufSize_nif/2]).
-endif.

-type stream() :: reference().

-spec request(stream(), tuple()) -> term().
request(Stream, Request) ->
    case unsend_native:use(Stream, {zlib, self(), Request}) of
        {error, Reason} -> error(Reason);
        Answer -> Answer
    end.

-spec open_nif() -> stream().
open_nif() ->
    {ok, Stream} = unsend_native:open(zlib, {open, self()}),
    Stream.

-spec close_nif(stream()) -> ok.
close_nif(Stream) -> request(Stream, {close}).

-spec set_controller_nif(stream(), pid()) -> ok.
set_controller_nif(Stream, Pid) -> request(Stream, {set_owner, Pid}).

-spec enqueue_nif(stream(), [binary()]) -> ok.
enqueue_nif(Stream, Data) -> request(Stream, {enqueue, iolist_to_binary(Data)}).

-spec getStash_nif(stream()) -> {ok, term()} | empty.
getStash_nif(Stream) -> request(Stream, {get_stash}).

-spec setStash_nif(stream(), term()) -> ok.
setStash_nif(Stream, Term) -> request(Stream, {set_stash, Term}).

-spec clearStash_nif(stream()) -> ok.
clearStash_nif(Stream) -> request(Stream, {set_stash, empty}).

-spec deflateInit_nif(stream(), integer(), integer(), integer(), integer(), integer()) -> ok.
deflateInit_nif(Stream, Level, Method, WindowBits, Memory, Strategy) ->
    request(Stream, {begin_deflating, Level, Method, WindowBits, Memory, Strategy}).

-spec deflateSetDictionary_nif(stream(), iodata()) -> integer().
deflateSetDictionary_nif(Stream, Words) ->
    request(Stream, {set_dictionary, deflate, iolist_to_binary(Words)}).

-spec deflateReset_nif(stream()) -> ok.
deflateReset_nif(Stream) -> request(Stream, {reset, deflate}).

-spec deflateEnd_nif(stream()) -> ok.
deflateEnd_nif(Stream) -> request(Stream, {finish, deflate}).

-spec deflateParams_nif(stream(), integer(), integer()) -> ok.
deflateParams_nif(Stream, Level, Strategy) -> request(Stream, {set_level, Level, Strategy}).

-spec deflate_nif(stream(), integer(), integer(), integer()) -> tuple().
deflate_nif(Stream, MaxIn, MaxOut, Flush) ->
    request(Stream, {convert, deflate, MaxIn, MaxOut, Flush}).

-spec inflateInit_nif(stream(), integer(), integer()) -> ok.
inflateInit_nif(Stream, WindowBits, AfterEnd) ->
    request(Stream, {begin_inflating, WindowBits, AfterEnd}).

-spec inflateSetDictionary_nif(stream(), iodata()) -> ok.
inflateSetDictionary_nif(Stream, Words) ->
    request(Stream, {set_dictionary, inflate, iolist_to_binary(Words)}).

-spec inflateGetDictionary_nif(stream()) -> binary().
inflateGetDictionary_nif(Stream) -> request(Stream, {get_dictionary}).

-spec inflateReset_nif(stream()) -> ok.
inflateReset_nif(Stream) -> request(Stream, {reset, inflate}).

-spec inflateEnd_nif(stream()) -> ok.
inflateEnd_nif(Stream) -> request(Stream, {finish, inflate}).

-spec inflate_nif(stream(), integer(), integer(), integer()) -> tuple().
inflate_nif(Stream, MaxIn, MaxOut, Flush) ->
    request(Stream, {convert, inflate, MaxIn, MaxOut, Flush}).

-if(?OTP_RELEASE < 27).
-spec crc32_nif(stream()) -> integer().
crc32_nif(Stream) -> request(Stream, {get_crc}).

-spec getBufSize_nif(stream()) -> integer().
getBufSize_nif(Stream) -> request(Stream, {get_buffer_size}).

-spec setBufSize_nif(stream(), integer()) -> ok.
setBufSize_nif(Stream, Size) -> request(Stream, {set_buffer_size, Size}).
-endif.
