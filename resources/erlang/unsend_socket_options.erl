%% The options of sockets. The engine keeps those that were set; these are Linux's for the rest.
-module(unsend_socket_options).

-export([set/2, get/2]).

%% Levels and numbers of raw options.
-define(SO_REUSEPORT, 1, 15).
-define(TCP_INFO, 6, 11).
-define(TCP_INFO_SIZE, 232).

-if(?OTP_RELEASE >= 28).
-define(BUFFER, 9216).
-else.
-define(BUFFER, 1460).
-endif.

-spec set(port(), term()) -> ok | {error, atom()}.
set(Socket, Options) ->
    try lists:map(fun check/1, Options) of
        [] -> ok;
        Checked -> unsend_socket:setopts(Socket, Checked)
    catch
        error:_ -> {error, einval}
    end.

-spec check(term()) -> {term(), term()}.
check(Mode) when Mode =:= binary; Mode =:= list -> {mode, Mode};
check({active, N}) when is_integer(N), N >= -32768, N =< 32767 -> {active, N};
check({packet, raw}) -> {packet, 0};
check({packet, ssl}) -> {packet, ssl_tls};
check({raw, Level, Number, Value}) -> check({raw, {Level, Number, Value}});
check({raw, {?SO_REUSEPORT, <<On:32/native>>}}) -> {reuseport, On =/= 0};
check({raw, {Level, Number, Value}}) when is_binary(Value) -> {{raw, Level, Number}, Value};
check({Name, Value} = Option) when Option =/= {active, multi} ->
    true = prim_inet:is_sockopt_val(Name, Value),
    Option.

-spec get(port(), list()) -> {ok, list()} | {error, einval}.
get(Socket, Names) ->
    try
        {Protocol, Family, _, _, _, Set, _, _, _} = unsend_socket:read(Socket, fields),
        Defaults = maps:merge(defaults(Protocol), defaults(Family)),
        Buffer = max(?BUFFER, maps:get(recbuf, Set, 0)),
        Values = maps:merge(maps:merge(defaults(), Defaults#{buffer => Buffer}), Set),
        {ok, lists:flatmap(fun(Name) -> value(Socket, Name, Values) end, Names)}
    catch
        error:_ -> {error, einval}
    end.

-spec value(port(), term(), map()) -> list().
value(Socket, active, _Values) ->
    [{active, unsend_socket:read(Socket, active)}];
value(Socket, {raw, {Level, Number, Size}}, Values) ->
    value(Socket, {raw, Level, Number, Size}, Values);
value(Socket, {raw, ?TCP_INFO, Room}, #{nodelay := _}) ->
    Size = if is_binary(Room) -> byte_size(Room); true -> Room end,
    Info = <<(tcp_state(Socket)), 0:(8 * (?TCP_INFO_SIZE - 1))>>,
    [{raw, ?TCP_INFO, binary:part(Info, 0, min(Size, ?TCP_INFO_SIZE))}];
value(_Socket, {raw, Level, Number, _Size}, Values) ->
    [{raw, Level, Number, Value} || #{{raw, Level, Number} := Value} <- [Values]];
value(_Socket, Name, Values) when Name =/= line_delimiter ->
    true = lists:any(fun(Value) -> prim_inet:is_sockopt_val(Name, Value) end,
                     [maps:get(Name, Values, true), 0, <<>>]) orelse is_map_key(Name, Values),
    [{Name, Value} || #{Name := Value} <- [Values]].

%% Linux's numbers for established, close_wait, listen and close.
-spec tcp_state(port()) -> byte().
tcp_state(Socket) ->
    case {element(3, unsend_socket:read(Socket, fields)), unsend_socket:read(Socket, 'end')} of
        {connected, open} -> 1;
        {connected, End} when End =:= closed; End =:= seen -> 8;
        {listening, _} -> 10;
        _ -> 7
    end.

-spec defaults() -> map().
defaults() ->
    #{deliver => term, exit_on_close => true, header => 0, mode => list, packet => 0,
      packet_size => 0, high_msgq_watermark => 8192, low_msgq_watermark => 4096, debug => false,
      dontroute => false, keepalive => false, linger => {false, 0}, priority => 0, tos => 0,
      ttl => 64, reuseaddr => false, recvtos => false, recvttl => false, broadcast => false,
      multicast_loop => true, bind_to_device => <<>>}.

-spec defaults(atom()) -> map().
defaults(tcp) ->
    #{delay_send => false, high_watermark => 8192, low_watermark => 4096, nodelay => false,
      nopush => false, recbuf => 131072, sndbuf => 2626560, send_timeout => infinity,
      send_timeout_close => false, show_econnreset => false, pktoptions => []};
defaults(udp) ->
    #{recbuf => 212992, sndbuf => 212992, read_packets => 5, multicast_ttl => 1};
defaults(inet6) ->
    #{tclass => 0, recvtclass => false, ipv6_v6only => false};
defaults(_Family) ->
    #{}.
