%% In the replay of a recording, stands for the process in which OTP starts an application. Of the
%% rest of that process's life, only the callbacks with which it stops the application are recorded.
-module(unsend_application).

-export([start/3]).

-spec start(module(), term(), term()) -> no_return().
start(Module, Type, Args) ->
    process_flag(trap_exit, true),
    _ = (catch Module:start(Type, Args)),
    serve().

-spec serve() -> no_return().
serve() ->
    receive
        {?MODULE, Module, Function, Args} ->
            _ = (catch apply(Module, Function, Args)),
            serve()
    end.
