%% The host's name is the one in the node's name, so that a run is the same on every machine.
-module(unsend_patch_inet).

-export([gethostname/0, gethostbyname_self/2, gethostbyaddr_self/2]).
-export([gen_tcp_module/2, gen_udp_module/2]).

-spec gethostname() -> {ok, string()}.
gethostname() -> {ok, net_adm:localhost()}.

%% These two are asked last. No file of the real machine has said how to look names up.
-spec gethostbyname_self(atom() | string(), inet | inet6) -> {ok, inet:hostent()} | {error, atom()}.
gethostbyname_self(Name, Family) -> inet_gethost_native:gethostbyname(Name, Family).

-spec gethostbyaddr_self(inet:ip_address(), inet | inet6) -> {ok, inet:hostent()} | {error, atom()}.
gethostbyaddr_self(Ip, _Family) -> inet_gethost_native:gethostbyaddr(Ip).

%% Both values of inet_backend give the one kind of socket that there is.
-spec gen_tcp_module(list(), inet | socket) -> {gen_tcp, list()}.
gen_tcp_module(Options, Backend) when Backend =:= inet; Backend =:= socket -> {gen_tcp, Options}.

-spec gen_udp_module(list(), inet | socket) -> {gen_udp, list()}.
gen_udp_module(Options, Backend) when Backend =:= inet; Backend =:= socket -> {gen_udp, Options}.
