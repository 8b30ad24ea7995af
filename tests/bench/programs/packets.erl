%% Binaries: appends N packets of varying length to one binary, and then parses it.
-module(packets).
-export([main/1]).

main(N) -> parse(build(N, <<>>), 0).

build(0, Stream) -> Stream;
build(N, Stream) ->
    Size = N rem 8,
    build(N - 1, <<Stream/binary, (N rem 16):4, Size:12, N:Size/unit:8>>).

parse(<<Kind:4, Size:12, Body:Size/binary, Rest/binary>>, Sum) ->
    parse(Rest, (Sum * 31 + Kind + byte_size(Body)) rem 1000003);
parse(<<>>, Sum) -> Sum.
