%% Functions that run the user's code, which would go unrecorded inside a call to the outside. Each
%% is made of the same steps as Unsend's own version in resources/erlang.
-module(unsend_mirrors).

-export([call/3, after_reply/1]).

-include("unsend_probe.hrl").

-type call() :: {module(), atom(), list()}.

-spec call(module(), atom(), list()) -> term().
call(Module, Function, Args) ->
    case {get(?PROBE), Function} of
        {#probe{}, trans} -> trans(Args);
        {#probe{}, spawn_request} -> request(Args, read_request(Args));
        _ -> apply(Module, Function, Args)
    end.

%% As global:trans in global.erl.
-spec trans(list()) -> term().
trans([Lock, Fun]) ->
    trans([Lock, Fun, [node()]]);
trans([Lock, Fun, Nodes]) ->
    trans([Lock, Fun, Nodes, infinity]);
trans([Lock, Fun, Nodes, Retries]) ->
    case unsend_probe:outside(global, set_lock, [Lock, Nodes, Retries]) of
        true -> try Fun() after unsend_probe:outside(global, del_lock, [Lock, Nodes]) end;
        false -> aborted
    end.

%% `other' for another node, or wrong arguments.
-spec read_request(list()) -> {call(), list()} | other.
read_request([Node, Next | Rest]) when Node =:= node(), is_function(Next) orelse length(Rest) >= 2 ->
    read_request([Next | Rest]);
read_request([Fun | Options]) when is_function(Fun) ->
    read_request([erlang, apply, [Fun, []] | Options]);
read_request([M, F, Args]) ->
    read_request([M, F, Args, []]);
read_request([M, F, Args, Options])
  when is_atom(M), is_atom(F), length(Args) >= 0, length(Options) >= 0 ->
    {{M, F, Args}, Options};
read_request(_Args) ->
    other.

%% As request/3 in unsend_spawn.erl.
-spec request(list(), {call(), list()} | other) -> reference().
request(Args, other) ->
    unsend_probe:outside(erlang, spawn_request, Args);
request(_Args, {Call, Options}) ->
    Wanted = proplists:get_value(reply, lists:reverse(Options), yes),
    Tag = proplists:get_value(reply_tag, lists:reverse(Options), spawn_reply),
    Rest = proplists:delete(reply, proplists:delete(reply_tag, Options)),
    Acknowledge = Wanted =:= yes orelse Wanted =:= success_only,
    try start(if Acknowledge -> {?MODULE, after_reply, [Call]}; true -> Call end, Rest) of
        {Pid, Request} when Acknowledge ->
            _ = unsend_probe:send(self(), {Tag, Request, ok, Pid}),
            _ = unsend_probe:send(Pid, {unsend_spawn, replied}),
            Request;
        {_Pid, Request} ->
            Request
    catch
        error:badarg ->
            Request = unsend_effects:call(erlang, make_ref, []),
            _ = (Wanted =:= yes orelse Wanted =:= error_only)
                andalso unsend_probe:send(self(), {Tag, Request, error, badopt}),
            Request
    end.

-spec start(call(), list()) -> {pid(), reference()}.
start({M, F, Args}, Options) ->
    case unsend_effects:call(erlang, spawn_opt, [M, F, Args, Options]) of
        {Pid, Monitor} -> {Pid, Monitor};
        Pid -> {Pid, unsend_effects:call(erlang, make_ref, [])}
    end.

-spec after_reply(call()) -> term().
after_reply({M, F, Args}) ->
    receive {unsend_spawn, replied} = Message -> unsend_probe:received(Message) end,
    unsend_probe:apply(M, F, Args).
