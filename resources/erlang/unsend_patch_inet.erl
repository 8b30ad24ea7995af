%% The host's name is the one in the node's name, so that a run is the same on every machine.
-module(unsend_patch_inet).

-export([gethostname/0, gethostbyname_self/2, gethostbyaddr_self/2]).

-spec gethostname() -> {ok, string()}.
gethostname() -> {ok, net_adm:localhost()}.

%% These two are asked last. No file of the real machine has said how to look names up.
-spec gethostbyname_self(atom() | string(), inet | inet6) -> {ok, inet:hostent()} | {error, atom()}.
gethostbyname_self(Name, Family) -> inet_gethost_native:gethostbyname(Name, Family).

-spec gethostbyaddr_self(inet:ip_address(), inet | inet6) -> {ok, inet:hostent()} | {error, atom()}.
gethostbyaddr_self(Ip, _Family) -> inet_gethost_native:gethostbyaddr(Ip).
