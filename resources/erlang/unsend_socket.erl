%% The engine's sockets. It implements each of these, so this file only says what they take and give.
-module(unsend_socket).

-export([open/2, close/1, setopts/2, read/2, bind/2, listen/1, connect/2, shutdown/2]).
-export([accept/2, recv/3, give_up/3, unrecv/2, send/2, send/3, stop_waiting/1]).
-export([reset/1, cut/2]).
-export_type([address/0, how/0]).

-type address() :: {inet:ip_address(), inet:port_number()} | {local, binary()}.
-type error() :: {error, atom()}.

%% After `wait` comes {inet_async, Socket, Tag, Result}. With poll it never does, and with a tag
%% always; the tag of wait is the name of the call. A timeout is only for the search to read.
-type how() :: poll | wait | {wait, pos_integer()} | pos_integer().

-spec open(tcp | udp, inet | inet6 | local) -> port().
open(_Protocol, _Family) -> erlang:nif_error(undefined).

%% The caller gets no exit signal.
-spec close(port()) -> ok.
close(_Socket) -> erlang:nif_error(undefined).

-spec setopts(port(), [{atom(), term()}]) -> ok | error().
setopts(_Socket, _Options) -> erlang:nif_error(undefined).

%% A tuple of the UsSocketFields, or a field of its inbox. It is undefined once closed.
-spec read(port(), fields | active | 'end') -> term().
read(_Socket, _What) -> erlang:nif_error(undefined).

-spec bind(port(), address()) -> {ok, inet:port_number()} | error().
bind(_Socket, _Address) -> erlang:nif_error(undefined).

-spec listen(port()) -> ok | error().
listen(_Socket) -> erlang:nif_error(undefined).

-spec connect(port(), address()) -> ok | error().
connect(_Socket, _Address) -> erlang:nif_error(undefined).

-spec shutdown(port(), read | write | read_write) -> ok | error().
shutdown(_Socket, _Direction) -> erlang:nif_error(undefined).

-spec accept(port(), how()) -> {ok, port()} | wait | error().
accept(_Listener, _How) -> erlang:nif_error(undefined).

-spec recv(port(), non_neg_integer(), how()) -> {ok, term()} | wait | error().
recv(_Socket, _Length, _How) -> erlang:nif_error(undefined).

%% Ends the wait of an accept or a recv. False if it has been answered.
-spec give_up(port(), pid(), Tag :: accept | recv | pos_integer()) -> boolean().
give_up(_Socket, _Caller, _Tag) -> erlang:nif_error(undefined).

-spec unrecv(port(), binary()) -> ok | error().
unrecv(_Socket, _Bytes) -> erlang:nif_error(undefined).

%% After `wait` comes {inet_reply, Socket, Result}.
-spec send(port(), binary()) -> ok | wait | error().
send(_Socket, _Bytes) -> erlang:nif_error(undefined).

-spec send(port(), address(), binary()) -> ok | error().
send(_Socket, _Address, _Bytes) -> erlang:nif_error(undefined).

%% Ends the wait of a send. False if it has been answered.
-spec stop_waiting(port()) -> boolean().
stop_waiting(_Socket) -> erlang:nif_error(undefined).

%% Faults. Both ends of a connection, a key of the table socket_connections, get econnreset.
-spec reset(tuple()) -> ok.
reset(_Connection) -> erlang:nif_error(undefined).

%% The connections between two nodes get etimedout.
-spec cut(node(), node()) -> ok.
cut(_Node, _Other) -> erlang:nif_error(undefined).
