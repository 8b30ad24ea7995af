%% OTP's sockets on the engine's. The functions that are left out fail with einval.
-module(unsend_patch_prim_inet).

-export([open/3, open/4, fdopen/5, close/1, bind/3, listen/2, shutdown/2]).
-export([connect/3, connect/4, async_connect/4, accept/1, accept/2, accept/3, async_accept/2]).
-export([send/3, sendto/4, recv/2, recv/3, async_recv/3, recvfrom/3, unrecv/2]).
-export([setopts/2, getopts/2, peername/1, peernames/2, sockname/1, socknames/2]).
-export([getstat/2, getstatus/1, gettype/1, getfd/1, ignorefd/2, ctl_cmd/3]).
-export([gethostname/1, getifaddrs/1, getiflist/1, ifget/3, getservbyname/3, getservbyport/3]).

-type result(Value) :: {ok, Value} | {error, atom()}.
-type status() :: ok | {error, atom()}.

-define(SERVICES, [{"echo", 7}, {"ftp", 21}, {"ssh", 22}, {"telnet", 23}, {"smtp", 25},
                   {"domain", 53}, {"http", 80}, {"www", 80}, {"ntp", 123}, {"https", 443}]).

-spec open(atom(), atom(), atom()) -> result(port()).
open(Protocol, Family, Type) -> open(Protocol, Family, Type, []).

-spec open(atom(), atom(), atom(), list()) -> result(port()).
open(sctp, _Family, _Type, _Options) ->
    unsend:refuse(network, "gen_sctp:open/2");
open(_Protocol, Family, Type, Options) ->
    Socket = unsend_socket:open(if Type =:= stream -> tcp; Type =:= dgram -> udp end, Family),
    _ = setopts(Socket, Options),
    {ok, Socket}.

%% A program has no file descriptors.
-spec fdopen(atom(), atom(), atom(), integer(), boolean()) -> {error, ebadf}.
fdopen(_Protocol, _Family, _Type, _Fd, _IsBound) -> {error, ebadf}.

-spec close(port()) -> ok.
close(Socket) when is_port(Socket) -> unsend_socket:close(Socket).

%% Connecting

-spec at(term(), term(), fun((unsend_socket:address()) -> Result)) -> Result | {error, einval}.
at({local, Path}, _Port, Do) ->
    case catch unicode:characters_to_binary(Path) of
        Bytes when is_binary(Bytes) -> Do({local, Bytes});
        _ when is_binary(Path) -> Do({local, Path});
        _ -> {error, einval}
    end;
at(#{family := local, path := Path}, Port, Do) ->
    at({local, Path}, Port, Do);
at(#{family := Family} = Address, _Port, Do) ->
    at({Family, {maps:get(addr, Address, any), maps:get(port, Address, 0)}}, 0, Do);
at({Family, {Ip, Port}}, _, Do) when Family =:= inet; Family =:= inet6 ->
    at(inet:translate_ip(Ip, Family), Port, Do);
at({Ip, Port}, _, Do) ->
    at(inet:translate_ip(Ip, inet), Port, Do);
at(Ip, Port, Do) ->
    case is_list(inet:ntoa(Ip)) andalso is_integer(Port) andalso Port band 16#ffff =:= Port of
        true -> Do({Ip, Port});
        false -> {error, einval}
    end.

%% Tests are written for an ordinary user. A program may be set up for one who has the low ports.
-spec bind(port(), term(), term()) -> result(inet:port_number()).
bind(Socket, Ip, Port) ->
    case Port > 0 andalso Port < 1024 andalso unsend_test:is_running() of
        true -> {error, eacces};
        false -> at(inet:translate_ip(Ip, inet), Port,
                    fun(Address) -> unsend_socket:bind(Socket, Address) end)
    end.

%% Any number of connections may wait to be accepted.
-spec listen(port(), integer() | boolean()) -> status().
listen(Socket, _Backlog) -> unsend_socket:listen(Socket).

-spec connect(port(), term(), term()) -> status().
connect(Socket, Ip, PortOrTimeout) -> connect(Socket, Ip, PortOrTimeout, infinity).

-spec connect(port(), term(), term(), timeout()) -> status().
connect(Socket, Ip, Port, _Timeout) ->
    at(Ip, Port, fun(Address) -> unsend_socket:connect(Socket, Address) end).

-spec async_connect(port(), term(), term(), timeout()) -> {ok, port(), pos_integer()}.
async_connect(Socket, Ip, Port, Timeout) ->
    Tag = make_tag(),
    self() ! {inet_async, Socket, Tag, connect(Socket, Ip, Port, Timeout)},
    {ok, Socket, Tag}.

-spec shutdown(port(), read | write | read_write) -> status().
shutdown(Socket, How) when How =:= read; How =:= write; How =:= read_write ->
    unsend_socket:shutdown(Socket, How).

%% Reading

-spec accept(port()) -> result(port()).
accept(Listener) -> accept(Listener, infinity).

-spec accept(port(), timeout() | list()) -> result(port()).
accept(Listener, Inherited) when is_list(Inherited) ->
    accept(Listener, infinity);
accept(Listener, Timeout) ->
    await(unsend_socket:accept(Listener, how(Timeout)), Listener, accept, Timeout).

-spec accept(port(), timeout(), list()) -> result(port()).
accept(Listener, Timeout, _Inherited) -> accept(Listener, Timeout).

-spec recv(port(), non_neg_integer()) -> result(term()).
recv(Socket, Length) -> recv(Socket, Length, infinity).

-spec recv(port(), non_neg_integer(), timeout()) -> result(term()).
recv(Socket, Length, Timeout) when is_integer(Length), Length >= 0 ->
    await(unsend_socket:recv(Socket, Length, how(Timeout)), Socket, recv, Timeout).

-spec recvfrom(port(), non_neg_integer(), timeout()) -> result(tuple()).
recvfrom(Socket, Length, Timeout) when is_integer(Length), Length >= 0, Timeout >= 0 ->
    recv(Socket, 0, Timeout);
recvfrom(_Socket, _Length, _Timeout) ->
    {error, einval}.

-spec how(integer() | infinity) -> unsend_socket:how().
how(0) -> poll;
how(Timeout) when is_integer(Timeout), Timeout > 0 -> {wait, Timeout};
how(Timeout) when is_integer(Timeout); Timeout =:= infinity -> wait.

-spec await(wait | Result, port(), accept | recv, integer() | infinity) -> Result | {error, timeout}.
await(wait, Socket, Call, Timeout) when Timeout < 0 ->
    await(wait, Socket, Call, infinity);
await(wait, Socket, Call, Timeout) ->
    receive
        {inet_async, Socket, Call, Result} -> Result
    after Timeout ->
        case unsend_socket:give_up(Socket, self(), Call) of
            true -> {error, timeout};
            false -> await(wait, Socket, Call, infinity)
        end
    end;
await(Result, _Socket, _Call, _Timeout) ->
    Result.

-spec async_accept(port(), integer()) -> result(pos_integer()).
async_accept(Listener, Timeout) ->
    Tag = make_tag(),
    expect(unsend_socket:accept(Listener, Tag), Listener, Tag, Timeout).

-spec async_recv(port(), non_neg_integer(), integer()) -> result(pos_integer()).
async_recv(Socket, Length, Timeout) ->
    Tag = make_tag(),
    expect(unsend_socket:recv(Socket, Length, Tag), Socket, Tag, Timeout).

-spec make_tag() -> pos_integer().
make_tag() -> erlang:unique_integer([positive]).

%% The caller goes on, so a hidden process keeps the time.
-spec expect(term(), port(), pos_integer(), integer() | infinity) -> result(pos_integer()).
expect(wait, Socket, Tag, Timeout) when is_integer(Timeout), Timeout >= 0 ->
    Caller = self(),
    Expire = fun() ->
                     timer:sleep(Timeout),
                     unsend_socket:give_up(Socket, Caller, Tag)
                         andalso Caller ! {inet_async, Socket, Tag, {error, timeout}}
             end,
    _ = unsend:spawn(node(), erlang, apply, [Expire, []], [unsend_system]),
    {ok, Tag};
expect(wait, _Socket, Tag, _Forever) ->
    {ok, Tag};
expect(Error, _Socket, _Tag, _Timeout) ->
    Error.

-spec unrecv(port(), iodata()) -> status().
unrecv(Socket, Data) -> with_bytes(Data, fun(Bytes) -> unsend_socket:unrecv(Socket, Bytes) end).

%% Sending

-spec with_bytes(term(), fun((binary()) -> Result)) -> Result | {error, einval}.
with_bytes(Data, Do) ->
    try iolist_to_binary(Data) of
        Bytes -> Do(Bytes)
    catch
        error:badarg -> {error, einval}
    end.

-spec send(port(), iodata(), list()) -> status().
send(Socket, Data, _Flags) ->
    case with_bytes(Data, fun(Bytes) -> unsend_socket:send(Socket, Bytes) end) of
        wait ->
            case getopts(Socket, [send_timeout]) of
                {ok, [{send_timeout, Timeout}]} -> await_room(Socket, Timeout);
                {error, _} -> await_room(Socket, infinity)
            end;
        Result ->
            Result
    end.

-spec await_room(port(), timeout()) -> status().
await_room(Socket, Timeout) ->
    receive
        {inet_reply, Socket, Result} -> Result
    after Timeout ->
        case unsend_socket:stop_waiting(Socket) of
            true -> {error, timeout};
            false -> await_room(Socket, infinity)
        end
    end.

-spec sendto(port(), term(), term(), iodata()) -> status().
sendto(Socket, Ip, PortOrAncillary, Data) ->
    with_bytes(Data, fun(Bytes) ->
                             at(Ip, PortOrAncillary,
                                fun(Address) -> unsend_socket:send(Socket, Address, Bytes) end)
                     end).

%% Asking

-spec setopts(port(), list()) -> status().
setopts(Socket, Options) when is_port(Socket) -> unsend_socket_options:set(Socket, Options).

-spec getopts(port(), list()) -> result(list()).
getopts(Socket, Names) when is_port(Socket), is_list(Names) ->
    unsend_socket_options:get(Socket, Names).

-spec peername(port()) -> result(unsend_socket:address()).
peername(Socket) ->
    case unsend_socket:read(Socket, fields) of
        {_, _, connected, _, Peer, _, _, _, _} -> {ok, Peer};
        undefined -> {error, einval};
        _ -> {error, enotconn}
    end.

-spec sockname(port()) -> result(unsend_socket:address()).
sockname(Socket) ->
    case unsend_socket:read(Socket, fields) of
        {_, local, _, none, _, _, _, _, _} -> {ok, {local, <<>>}};
        {_, Family, _, none, _, _, _, _, _} -> {ok, {inet:translate_ip(any, Family), 0}};
        {_, _, State, Address, _, _, _, _, _}
          when State =:= open; State =:= listening; State =:= connected -> {ok, Address};
        undefined -> {error, einval};
        _ -> {error, ebadf}
    end.

-spec peernames(port(), term()) -> result([unsend_socket:address()]).
peernames(Socket, _Association) -> listed(peername(Socket)).

-spec socknames(port(), term()) -> result([unsend_socket:address()]).
socknames(Socket, _Association) -> listed(sockname(Socket)).

-spec listed(result(Value)) -> result([Value]).
listed({ok, Value}) -> {ok, [Value]};
listed(Error) -> Error.

-spec getstat(port(), [atom()]) -> result([{atom(), integer()}]).
getstat(Socket, Names) ->
    try
        {In, NIn, MaxIn} = unsend_port:read(Socket, input),
        {Out, NOut, MaxOut} = unsend_port:read(Socket, output),
        Counts = #{recv_oct => In, recv_cnt => NIn, recv_max => MaxIn,
                   recv_avg => In div max(NIn, 1), recv_dvi => 0,
                   send_oct => Out, send_cnt => NOut, send_max => MaxOut,
                   send_avg => Out div max(NOut, 1), send_pend => 0},
        {ok, [{Name, maps:get(Name, Counts)} || Name <- Names]}
    catch
        error:_ -> {error, einval}
    end.

-spec getstatus(port()) -> result([atom()]).
getstatus(Socket) ->
    case unsend_socket:read(Socket, fields) of
        undefined -> {error, einval};
        Fields -> {ok, maps:get(element(3, Fields), #{open => [open], listening => [listen, open],
                                                      connected => [connected, open]}, [])}
    end.

-spec gettype(port()) -> result({atom(), stream | dgram}).
gettype(Socket) ->
    case unsend_socket:read(Socket, fields) of
        undefined -> {error, einval};
        Fields when element(1, Fields) =:= tcp -> {ok, {element(2, Fields), stream}};
        Fields -> {ok, {element(2, Fields), dgram}}
    end.

-spec getfd(port()) -> result(integer()).
getfd(Socket) ->
    case erlang:port_info(Socket, id) of
        {id, Id} -> {ok, Id + 2};
        undefined -> {error, einval}
    end.

%% Nothing else reads the descriptor.
-spec ignorefd(port(), boolean()) -> status().
ignorefd(Socket, _Ignore) ->
    case peername(Socket) of
        {ok, _} -> ok;
        Error -> Error
    end.

-spec ctl_cmd(port(), integer(), iodata()) -> {error, einval}.
ctl_cmd(_Socket, _Command, _Arguments) -> {error, einval}.

%% The machine

-spec gethostname(port()) -> {ok, string()}.
gethostname(_Socket) -> inet:gethostname().

-spec getifaddrs(port()) -> {ok, [{string(), list()}]}.
getifaddrs(_Socket) ->
    {ok, [{"lo", [{flags, [up, loopback, running]}, {addr, {127, 0, 0, 1}},
                  {netmask, {255, 0, 0, 0}}, {addr, {0, 0, 0, 0, 0, 0, 0, 1}},
                  {netmask, erlang:make_tuple(8, 16#ffff)}, {hwaddr, [0, 0, 0, 0, 0, 0]}]}]}.

-spec getiflist(port()) -> {ok, [string()]}.
getiflist(_Socket) -> {ok, ["lo"]}.

-spec ifget(port(), term(), [atom()]) -> {ok, list()}.
ifget(Socket, Interface, Names) ->
    {ok, Interfaces} = getifaddrs(Socket),
    Facts = [Fact || {Known, Listed} <- Interfaces, Known =:= Interface,
                     Fact <- [{mtu, 65536} | Listed]],
    {ok, [Fact || Name <- Names, {_, _} = Fact <- [lists:keyfind(Name, 1, Facts)]]}.

-spec getservbyname(port(), atom() | string(), term()) -> result(inet:port_number()).
getservbyname(Socket, Name, Protocol) when is_atom(Name) ->
    getservbyname(Socket, atom_to_list(Name), Protocol);
getservbyname(_Socket, Name, _Protocol) ->
    hd([{ok, Port} || {Known, Port} <- ?SERVICES, Known =:= Name] ++ [{error, einval}]).

-spec getservbyport(port(), inet:port_number(), term()) -> result(string()).
getservbyport(_Socket, Port, _Protocol) ->
    hd([{ok, Name} || {Name, Known} <- ?SERVICES, Known =:= Port] ++ [{error, einval}]).
