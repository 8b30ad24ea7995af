%% A node that has finished booting. The first was started with no flags.
-module(unsend_patch_init).

-export([get_argument/1, get_arguments/0, get_plain_arguments/0, get_status/0, stop/0, stop/1]).
-export([script_id/0, request/1]).

-spec get_argument(atom()) -> {ok, [[string()]]} | error.
get_argument(root) -> {ok, [[unsend:otp_root()]]};
get_argument(progname) -> {ok, [["erl"]]};
get_argument(home) ->
    case os:getenv("HOME") of
        false -> error;
        Home -> {ok, [[Home]]}
    end;
get_argument(Flag) ->
    case [Values || {Name, Values} <- map_get(flags, unsend_node_options:get()), Name =:= Flag] of
        [] -> error;
        Found -> {ok, Found}
    end.

-spec get_arguments() -> [{atom(), [string()]}].
get_arguments() ->
    [{root, [unsend:otp_root()]}, {progname, ["erl"]} | map_get(flags, unsend_node_options:get())].

%% The tool that runs tests is a script, so escript:script_name/0 does not fail in them.
-spec get_plain_arguments() -> [string()].
get_plain_arguments() ->
    case unsend:node_options() of
        none -> unsend:plain_arguments() ++ ["unsend-cli" || unsend_test:is_running()];
        #{plain := Words} -> Words
    end.

-spec get_status() -> {started, started}.
get_status() -> {started, started}.

-spec script_id() -> {string(), string()}.
script_id() -> {"Erlang/OTP", erlang:system_info(otp_release)}.

%% What the rest of module init asks of its process.
-spec request(term()) -> no_return().
request(Request) -> unsend:refuse(runtime, io_lib:format("init (~w)", [Request])).

-spec stop() -> ok.
stop() -> stop(0).

%% The caller goes on while the applications stop, the newest first.
-spec stop(non_neg_integer() | string()) -> ok.
stop(Status) ->
    _ = unsend:spawn(node(), erlang, apply, [fun shut_down/1, [Status]], [unsend_system]),
    ok.

-spec shut_down(non_neg_integer() | string()) -> no_return().
shut_down(Status) ->
    logger:set_module_level(application_controller, none),
    _ = [application:stop(Name) || {Name, _, _} <- application:which_applications()],
    halt(Status).
