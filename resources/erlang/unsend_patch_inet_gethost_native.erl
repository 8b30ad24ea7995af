%% The names of the one machine: localhost, and the host of each node that is known here.
-module(unsend_patch_inet_gethost_native).

-export([gethostbyname/2, gethostbyaddr/1]).

-include_lib("kernel/include/inet.hrl").

-type result() :: {ok, #hostent{}} | {error, notfound | formerr}.

%% The BEAM asks another program. Tests count on that pause to let their server accept.
-spec gethostbyname(atom() | string(), inet | inet6) -> result().
gethostbyname(Name, Family) when is_atom(Name) ->
    gethostbyname(atom_to_list(Name), Family);
gethostbyname(Name, Family) ->
    receive after 1 -> ok end,
    case inet_parse:visible_string(Name) of
        true -> answer(is_known(string:lowercase(Name)), Name, inet:translate_ip(loopback, Family));
        false -> {error, formerr}
    end.

-spec is_known(string()) -> boolean().
is_known(Name) ->
    Name =:= "localhost" orelse lists:suffix(".localhost", Name)
        orelse Name =:= string:lowercase(net_adm:localhost())
        orelse lists:any(fun(Node) -> lists:suffix([$@ | Name], atom_to_list(Node)) end,
                         nodes(connected)).

-spec gethostbyaddr(term()) -> result().
gethostbyaddr(Ip) when is_tuple(Ip) ->
    answer(Ip =:= {127, 0, 0, 1} orelse Ip =:= {0, 0, 0, 0, 0, 0, 0, 1}, "localhost", Ip);
gethostbyaddr(Text) ->
    case inet:parse_address(if is_atom(Text) -> atom_to_list(Text); true -> Text end) of
        {ok, Ip} -> gethostbyaddr(Ip);
        {error, _} -> {error, formerr}
    end.

-spec answer(boolean(), string(), inet:ip_address()) -> result().
answer(true, Name, {_, _, _, _} = Ip) ->
    {ok, #hostent{h_name = Name, h_addrtype = inet, h_length = 4, h_addr_list = [Ip]}};
answer(true, Name, Ip) ->
    {ok, #hostent{h_name = Name, h_addrtype = inet6, h_length = 16, h_addr_list = [Ip]}};
answer(false, _Name, _Ip) ->
    {error, notfound}.
