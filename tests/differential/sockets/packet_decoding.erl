%% erlang:decode_packet/3 on each start of some packets of each protocol.
-module(packet_decoding).

-export([main/0]).

main() ->
    [io:format("~w ~0p ~w~n    ~0p~n", [Type, Packet, Options, starts(Type, iolist_to_binary(Packet), Options)])
     || {Types, Packets} <- packets(), Type <- Types, Packet <- Packets,
        Options <- [[], [{packet_size, 20}], [{line_length, 9}]]],
    ok.

starts(Type, Bytes, Options) ->
    lists:usort([erlang:decode_packet(Type, binary:part(Bytes, 0, Size), Options)
                 || Size <- lists:seq(0, byte_size(Bytes))]).

packets() ->
    [{[http, http_bin],
      [[Line, "\r\n"] || Line <- ["GET / HTTP/1.1", "PATCH  /a?b  HTTP/1.0 x", "get *", "PUT", " GET /", "GET / HTTP/1",
                                  "GET / FTP/1.1", "GET a", "GET ab", "GET mailto:a", "", "G(T /", "HTTP/1.1 200 All well",
                                  "HTTP/1.1 200", "HTTP/1.1 200x", "HTTP/1.1 ", "HTTP/x", "HTTP/1.1200"]]
      ++ [["GET ", Uri, "\n"] || Uri <- ["http://h", "HTTPS://h:8/p", "http://h:x/", "http://h:0", "http://[::1]:8/",
                                         "http://[::1]/", "http://u:p@h/"]]},
     {[httph, httph_bin],
      [[Line, "\r\n.."] || Line <- ["", "host: h", "CONTENT-md5:x", "x-a--b_c:  v  ", "A: b\r\n\tc", "Bad", ": v", "A : v", "A b: v",
                                    "Cookie:", "Proxy-Connection: a", "\200: v", " A: b",
                                    [lists:duplicate(50, $a), ":"], [lists:duplicate(51, $a), ":"]]] ++ ["\n\n", "A:b\n\n"]},
     {[asn1], [[4, 2, "abc"], [31, 129, 1, 130, 0, 1, "ab"], [4, 128, 0], [4, 132, 255, 255, 255, 255]]},
     {[cdr], [<<"GIOP", 1, 0, 0, 0, 1:32, "ab">>, <<"GIOP", 1, 0, 1, 0, 30:32/little>>, "POIG12345678"]},
     {[fcgi], [<<1, 5, 1:16, 2:16, 1, 0, "ab", 0, 9>>, <<2, 0:56>>]},
     {[sunrm], [<<1:1, 1:31, "ab">>, <<30:32>>]},
     {[tpkt], [<<3, 0, 5:16, "ab">>, <<3, 0, 3:16>>, <<4, 0, 5:16>>]},
     {[ssl_tls], [<<22, 3, 1, 1:16, "ab">>, <<128, 5, 1, 3, 0, "abc">>, <<128, 2, 1, 3, 0>>]}].
