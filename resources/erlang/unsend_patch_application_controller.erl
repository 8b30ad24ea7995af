%% Starts OTP's application controller, and lets it read .app.src files as well as .app files.
-module(unsend_patch_application_controller).

-export([unsend_setup/0, make_appl/1]).

-dialyzer({no_return, unsend_setup/0}).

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
    Kernel = {application, kernel, lists:keydelete(mod, 1, Keys)},
    {ok, Controller} = application_controller:start(Kernel),
    ok = application:start(kernel, permanent),
    ok = application:start(stdlib, permanent),
    Setup ! {self(), booted},
    receive {'EXIT', Controller, _} -> halt(1) end.

-spec make_appl(atom() | tuple()) -> {ok, tuple()} | {error, {string(), string()}}.
make_appl(Name) when is_atom(Name) ->
    case unsend:application(Name) of
        {ok, Application} -> make_appl(Application);
        {error, enoent} -> {error, {"no such file or directory", atom_to_list(Name) ++ ".app"}};
        {error, Why} -> {error, {Why, atom_to_list(Name) ++ ".app"}}
    end;
make_appl(Application) ->
    {ok, application_controller:make_appl_i(Application)}.
