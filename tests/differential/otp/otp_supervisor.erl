%% Supervisors with each strategy, and applications.
-module(otp_supervisor).

-include("probe.hrl").

main() ->
    apart([fun strategies/0, fun children/0, fun applications/0]).

strategies() ->
    logger:set_primary_config(level, none),
    lists:foreach(fun strategy/1, [one_for_one, one_for_all, rest_for_one]).

children() ->
    {ok, Supervisor} = supervisor:start_link(?MODULE, {one_for_one, []}),
    ?SHOW(supervisor:start_child(Supervisor, child(a))),
    ?SHOW(supervisor:start_child(Supervisor, child(a))),
    ?SHOW(supervisor:start_child(Supervisor, #{id => incomplete})),
    ?SHOW({supervisor:terminate_child(Supervisor, a), supervisor:which_children(Supervisor)}),
    ?SHOW({supervisor:restart_child(Supervisor, a), supervisor:delete_child(Supervisor, a)}),
    ?SHOW({supervisor:count_children(Supervisor), mailbox()}),
    {ok, Simple} = supervisor:start_link(?MODULE, {simple_one_for_one, [child(b)]}),
    ?SHOW({supervisor:start_child(Simple, []), supervisor:which_children(Simple)}).

applications() ->
    ?SHOW(application:start(no_such_application)),
    ?SHOW(application:load({application, base, [{vsn, "1"}, {applications, [kernel, stdlib]}]})),
    Keys = [{applications, [base]}, {mod, {?MODULE, child(a)}}, {env, [{size, 1}]}],
    ?SHOW({application:load({application, top, Keys}), application:start(top)}),
    ?SHOW({application:ensure_all_started(top), application:start(top), next()}),
    ?SHOW(lists:sort([Name || {Name, _, _} <- application:which_applications()])),
    ?SHOW({application:get_env(top, size), application:get_env(top, none, 0), application:get_key(base, vsn)}),
    ?SHOW({application:set_env(top, size, 2), application:get_all_env(top), application:get_env(size)}),
    ?SHOW({application:get_application(whereis(a)), application:get_application()}),
    ?SHOW({application:stop(top), whereis(a), application:stop(top), application:unload(top)}).

strategy(Strategy) ->
    process_flag(trap_exit, true),
    {ok, _} = supervisor:start_link(?MODULE, {Strategy, [child(a), child(b), child(c)]}),
    ?SHOW({Strategy, mailbox()}),
    ?SHOW({exit(whereis(b), kill), timer:sleep(30), mailbox()}),
    ?SHOW({exit(whereis(b), kill), next()}).

child(Name) -> #{id => Name, start => {?MODULE, start_child, [Name, self()]}}.

start_child(Name, Watcher) ->
    Pid = spawn_link(fun idle/0),
    register(Name, Pid),
    Watcher ! {started, Name},
    {ok, Pid}.

init({Strategy, Children}) -> {ok, {#{strategy => Strategy, intensity => 1}, Children}}.

start(normal, Child) -> supervisor:start_link(?MODULE, {one_for_one, [Child]}).

stop(_State) -> ok.
