%% OTP starts an application in a process of its own. When a recorded process asks for that, the
%% application's start/2 is recorded too, as if in a child of that process, and so is its tree.
%% So are prep_stop/1 and stop/1, which that process calls in the end.
-module(unsend_applications).

-export([call/3, start/2, stop/3, stop_node/3]).

-include("unsend_probe.hrl").

%% A real init:stop leaves its caller some time too.
-define(GRACE_MS, 100).

%% A function of module application that starts some.
-spec call(module(), atom(), list()) -> term().
call(Module, Function, Args) ->
    case get(?PROBE) of
        #probe{} = Probe ->
            _ = unsend_code:ensure(application_master),
            ets:insert(?KNOWN, {{starter}, Probe}),
            try unsend_outside:outside(Module, Function, Args)
            after ets:delete_object(?KNOWN, {{starter}, Probe})
            end;
        _ ->
            apply(Module, Function, Args)
    end.

%% A call of Module:start/2 by a process that is not recorded.
-spec start(module(), list()) -> term().
start(Module, Args) ->
    case ets:lookup(?KNOWN, {starter}) of
        [{_, Parent}] ->
            case unsend_routes:library_kind(Module) =:= outside
                andalso unsend_code:ensure(Module) of
                instrumented -> adopt(Parent, Module, Args);
                _ -> apply(Module, start, Args)
            end;
        [] ->
            apply(Module, start, Args)
    end.

-spec adopt(unsend_probe:probe(), module(), list()) -> term().
adopt(Parent, Module, Args) ->
    unsend_probe:note(Parent, {adopt, self(), {unsend_application, start, [Module | Args]}}),
    _ = (catch unsend_trace:follow(Parent, self())),
    unsend_probe:enter(Parent, {application_master, start_it, 4}),
    unsend_probe:note(get(?PROBE), {op, process_flag, loose, false, none, [], {ok, false}}),
    call_back(Module, start, Args).

%% A call of Module:prep_stop/1 or Module:stop/1 by a process that is not recorded. In the replay a
%% message from outside asks for it.
-spec stop(module(), atom(), list()) -> term().
stop(Module, Function, Args) ->
    case get(?ADOPTED) of
        {Module, Probe} ->
            put(?PROBE, Probe),
            unsend_probe:note(Probe, {message, {unsend_application, Module, Function, Args}}),
            call_back(Module, Function, Args);
        _ ->
            apply(Module, Function, Args)
    end.

-spec call_back(module(), atom(), list()) -> term().
call_back(Module, Function, Args) ->
    erase(?ADOPTED),
    try apply(Module, Function, Args)
    after put(?ADOPTED, {Module, erase(?PROBE)})
    end.

%% init:stop. The real one would end the recorder, so a child of the caller does its work. In the
%% replay that child only halts.
-spec stop_node(init, stop, list()) -> ok.
stop_node(Module, Function, Args) ->
    case get(?PROBE) of
        #probe{} = Probe ->
            Status = hd(Args ++ [0]),
            Child = spawn(fun() -> shut_down(Probe, Status) end),
            _ = unsend_probe:know(Child, {erlang, halt, 1}),
            unsend_probe:note(Probe, {adopt, Child, {erlang, halt, [Status]}}),
            unsend_probe:note(Probe, {call, Module, Function, Args, {ok, ok}});
        _ ->
            apply(Module, Function, Args)
    end.

-spec shut_down(unsend_probe:probe(), term()) -> no_return().
shut_down(Parent, Status) ->
    unsend_probe:enter(Parent#probe{delays = false}, {erlang, halt, 1}),
    Probe = erase(?PROBE),
    put(?WAITING, delayed),
    %% An application's master kills all whose leader it is.
    group_leader(whereis(user), self()),
    _ = logger:set_module_level(application_controller, none),
    _ = [application:stop(Name) || {Name, _, _} <- application:which_applications(),
                                   Name =/= kernel, Name =/= stdlib],
    timer:sleep(?GRACE_MS),
    put(?PROBE, Probe),
    unsend_effects:call(erlang, halt, [Status]).
