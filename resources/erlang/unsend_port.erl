%% The engine's ports, and what erlang:port_info/1,2 make of them. us-ports.h has the rules.
-module(unsend_port).

-export([open/1, emit/3, close/1, command/2, connect/2, read/2, list/0]).
-export([command/3, info/1, info/2]).

%% A port that only says what emit/3 gives it. It is linked to the caller.
-spec open(Name :: string()) -> port().
open(_Name) -> erlang:nif_error(undefined).

%% The messages go to its owner, in order. False if it is closed.
-spec emit(port(), Messages :: list(), ThenClose :: boolean()) -> boolean().
emit(_Port, _Messages, _ThenClose) -> erlang:nif_error(undefined).

-spec close(term()) -> true | badarg.
close(_Port) -> erlang:nif_error(undefined).

-spec command(term(), term()) -> true | badarg.
command(_Port, _Data) -> erlang:nif_error(undefined).

-spec connect(term(), term()) -> true | badarg.
connect(_Port, _Owner) -> erlang:nif_error(undefined).

%% A tuple of the UsPortFields; or {Bytes, Packets, Largest}.
-spec read(port(), fields | input | output) -> tuple() | undefined.
read(_Port, _What) -> erlang:nif_error(undefined).

-spec list() -> [port()].
list() -> erlang:nif_error(undefined).

-spec command(term(), term(), term()) -> true | badarg | badopt | notsup.
command(Port, Data, []) -> command(Port, Data);
command(Port, Data, [Flag | Flags]) when Flag =:= nosuspend; Flag =:= force ->
    command(Port, Data, Flags);
command(_Port, _Data, _Flags) -> badopt.

-spec info(term()) -> [{atom(), term()}] | undefined | badarg.
info(Port) when not is_port(Port); node(Port) =/= node() ->
    badarg;
info(Port) ->
    Items = [info(Port, Item) || Item <- [name, links, id, connected, input, output, os_pid]],
    hd([Failure || Failure <- Items, is_atom(Failure)] ++ [Items]).

-spec info(term(), term()) -> {atom(), term()} | [] | undefined | badarg | badtype.
info(Port, Item) when is_port(Port), node(Port) =:= node() ->
    case read(Port, if Item =:= input; Item =:= output -> Item; true -> fields end) of
        undefined -> undefined;
        {Bytes, _, _} -> {Item, Bytes};
        Fields -> item(Item, Port, Fields)
    end;
info(_Other, _Item) ->
    badtype.

-spec item(term(), port(), tuple()) -> {atom(), term()} | [] | badarg.
item(name, _, {Name, _, _, _, _, _}) -> {name, Name};
item(connected, _, {_, _, Owner, _, _, _}) -> {connected, Owner};
item(links, _, {_, _, _, Links, _, _}) -> {links, maps:keys(Links)};
item(monitored_by, _, {_, _, _, _, Monitors, _}) -> {monitored_by, maps:values(Monitors)};
item(id, Port, _) -> {id, list_to_integer(port_to_list(Port) -- "#Port<0.>")};
item(registered_name, _, _) -> [];
item(Item, _, _) ->
    case #{monitors => [], memory => 40, queue_size => 0, locking => port_level,
           parallelism => false, os_pid => undefined} of
        #{Item := Value} -> {Item, Value};
        #{} -> badarg
    end.
