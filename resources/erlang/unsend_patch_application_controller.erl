%% Starts OTP's application controller, and lets it read .app.src files as well as .app files.
-module(unsend_patch_application_controller).

-export([unsend_setup/0, make_appl/1]).

-dialyzer({no_return, unsend_setup/0}).

%% Newer releases start an application without this process.
-if(?OTP_RELEASE =< 26).
-export([spawn_starter/4]).

%% The option unsend_system is not in the specification of spawn_opt/4.
-dialyzer({nowarn_function, spawn_starter/4}).

-spec spawn_starter(term(), tuple(), tuple(), term()) -> pid().
spawn_starter(From, Application, State, Type) ->
    spawn_opt(application_controller, init_starter, [From, Application, State, Type],
              [link, unsend_system]).
-endif.

-spec unsend_setup() -> ok.
unsend_setup() ->
    Setup = self(),
    Parent = spawn(fun() -> boot(Setup) end),
    receive {Parent, booted} -> ok end.

%% The controller stops with its parent, and a node stops with its controller.
-spec boot(pid()) -> no_return().
boot(Setup) ->
    process_flag(trap_exit, true),
    {ok, {application, kernel, Keys}} = unsend:application(kernel),
    Env = {env, [{connect_all, connects_all()} | proplists:get_value(env, Keys)]},
    Kernel = {application, kernel, lists:keystore(env, 1, lists:keydelete(mod, 1, Keys), Env)},
    {ok, Controller} = application_controller:start(Kernel),
    ok = application:start(kernel, permanent),
    ok = application:start(stdlib, permanent),
    _ = unsend:node_options() =:= none andalso configure(unsend:config()),
    Setup ! {self(), booted},
    receive {'EXIT', Controller, _} -> halt(1) end.

%% The first node has what --config gave.
-spec configure([{atom(), [{atom(), term()}]}]) -> ok.
configure(Config) ->
    _ = [application:set_env(Name, Key, Value, [{persistent, true}])
         || {Name, Env} <- Config, {Key, Value} <- Env],
    _ = [unsend_node:configure_kernel(Env) || {kernel, Env} <- Config],
    ok.

%% Without this parameter global would set it, and its set-up must leave the controller alone.
-spec connects_all() -> boolean().
connects_all() -> init:get_argument(connect_all) =/= {ok, [["false"]]}.

-spec make_appl(atom() | tuple()) -> {ok, tuple()} | {error, {string(), string()}}.
make_appl(Name) when is_atom(Name) ->
    case unsend:application(Name) of
        {ok, Application} -> make_appl(Application);
        {error, enoent} -> {error, {"no such file or directory", atom_to_list(Name) ++ ".app"}};
        {error, Why} -> {error, {Why, atom_to_list(Name) ++ ".app"}}
    end;
make_appl(Application) ->
    {ok, application_controller:make_appl_i(Application)}.
