%% Loading and purging, which the code server does on the BEAM. Here each caller does its own, so
%% that processes depend on each other only through the modules that they change.
-module(unsend_code_loader).

-export([load_and_call/3, load_from_path/2, load/4, purge/1, soft_purge/1]).
-export([is_sticky/1, set_sticky/2]).

-type how() :: ensure | replace | purge_and_replace.
-type result() :: ok | {error, code:load_error_rsn()}.

%% The engine calls this in place of a function whose module is not loaded.
-spec load_and_call(module(), atom(), list()) -> term().
load_and_call(Module, Function, Args) ->
    case load_from_path(Module, ensure) of
        ok ->
            apply(Module, Function, Args);
        {error, _} ->
            call_missing(Module, Function, Args, get(elixir_compiler_info) =/= undefined
                         andalso Function =/= module_info
                         andalso process_info(self(), error_handler))
    end.

%% A worker of Elixir's compiler waits until another has compiled the module. code:ensure_loaded/1
%% calls module_info, and must not wait.
-spec call_missing(module(), atom(), list(), false | {error_handler, module()}) -> term().
call_missing(Module, Function, Args, {error_handler, Handler}) when Handler =/= error_handler ->
    Handler:undefined_function(Module, Function, Args);
call_missing(Module, Function, Args, _Usual) ->
    try error(undef)
    catch error:undef:Stack ->
            erlang:raise(error, undef, [{Module, Function, Args, []} | tl(Stack)])
    end.

%% Searching the path takes these modules, so they cannot wait for it.
-spec load_from_path(module(), how()) -> result().
load_from_path(Module, ensure) when Module =:= file; Module =:= filelib; Module =:= filename;
                                    Module =:= lists; Module =:= os; Module =:= string;
                                    Module =:= unicode ->
    load(Module, original, original, ensure);
load_from_path(Module, How) ->
    case unsend_code_path:locate(Module) of
        {original, _} ->
            load(Module, original, original, How);
        {beam, File} ->
            {ok, Code} = file:read_file(File),
            load(Module, Code, File, How);
        error ->
            {error, nofile}
    end.

-spec load(module(), original | binary(), term(), how()) -> result().
load(Module, Code, File, How) ->
    case How =/= ensure andalso is_sticky(Module) of
        true -> {error, sticky_directory};
        false -> load(Module, Code, File, How, false)
    end.

%% As on the BEAM, an on_load runs in a process of its own, and other loaders wait for that.
-spec load(module(), original | binary(), term(), how(), IsRunner :: boolean()) -> result().
load(Module, Code, File, How, IsRunner) ->
    case unsend:load_code(Module, Code, File, How, IsRunner) of
        {error, not_purged} when How =:= purge_and_replace ->
            _ = purge(Module),
            load(Module, Code, File, How, IsRunner);
        {wait, Runner} ->
            _ = await(monitor(process, Runner)),
            load(Module, Code, File, How, IsRunner);
        on_load ->
            Run = fun() -> exit({loaded, load(Module, Code, File, How, true)}) end,
            {_, Monitor} = unsend:spawn(node(), erlang, apply, [Run, []], [monitor, unsend_system]),
            case await(Monitor) of
                {loaded, Result} -> Result;
                _ -> {error, on_load_failure}
            end;
        {run, OnLoad} ->
            Succeeded = try OnLoad() =:= ok catch _:_ -> false end,
            ok = unsend:finish_load(Module, Succeeded),
            if Succeeded -> ok; true -> {error, on_load_failure} end;
        Result ->
            Result
    end.

-spec await(reference()) -> Reason :: term().
await(Monitor) -> receive {'DOWN', Monitor, process, _, Reason} -> Reason end.

%% Whether it killed a process.
-spec purge(module()) -> boolean().
purge(Module) ->
    {Own, Others} = lists:partition(fun(Pid) -> Pid =:= self() end, users(Module)),
    _ = [begin
             Monitor = monitor(process, Pid),
             exit(Pid, kill),
             await(Monitor)
         end || Pid <- Others],
    _ = unsend:purge_code(Module),
    _ = [exit(Pid, kill) || Pid <- Own],
    Others =/= [].

-spec soft_purge(module()) -> boolean().
soft_purge(Module) ->
    users(Module) =:= [] andalso is_boolean(unsend:purge_code(Module)).

-spec users(module()) -> [pid()].
users(Module) ->
    [Pid || Pid <- unsend:old_code_suspects(Module), unsend:runs_old_code(Pid, Module)].

-spec is_sticky(module()) -> boolean().
is_sticky(Module) ->
    case unsend:code_setting({sticky, Module}) of
        undefined -> unsend_code_path:is_in_core(Module);
        Sticky -> Sticky
    end andalso erlang:module_loaded(Module).

-spec set_sticky(module(), boolean()) -> true.
set_sticky(Module, Sticky) ->
    Key = {sticky, Module},
    unsend:swap_code_setting(Key, unsend:code_setting(Key), Sticky)
        orelse set_sticky(Module, Sticky).
