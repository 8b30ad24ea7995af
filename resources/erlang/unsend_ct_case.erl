%% Runs one function of a Common Test suite in a process of its own, under a timetrap: a test case
%% with its init_per_testcase and end_per_testcase, or what sets up or cleans up a suite or a group.
-module(unsend_ct_case).

-export([info/3, set_up/1, clean_up/1, run/4, skip/3, test/2, fixture/2]).
-export([set_timetrap/1, get_timetrap/0, to_ms/1]).

-export_type([skip/0]).

-include("unsend_ct.hrl").

%% Common Test writes its logs between two functions, and what the first has left behind has that
%% time to end.
-define(PAUSE_MS, 10).

-type name() :: unsend_test:name().
-type outcome() :: {ok, term()} | {failed, unsend_test:ending()}.
-type status() :: ok | {failed, term()} | {skipped | auto_skipped, term()}.

%% As hooks are told of it.
-type skip() :: {tc_user_skip | tc_auto_skip, Why :: term()}.

%% How far a test case has got.
-type stage() :: init | {body, Config :: list()} | {'end', status()}.

%% What an optional function such as suite/0 says.
-spec info(module(), atom(), list()) -> list().
info(Module, Function, Args) ->
    case is_defined(Module, Function, Args) of
        true -> apply(Module, Function, Args);
        false -> []
    end.

-spec is_defined(module(), atom(), list()) -> boolean().
is_defined(Module, Function, Args) ->
    lists:member({Function, length(Args)}, Module:module_info(exports)).

-spec call(module(), atom(), list(), Default :: term()) -> outcome().
call(Module, Function, Args, Default) ->
    case is_defined(Module, Function, Args) of
        true -> judge(try {ok, apply(Module, Function, Args)}
                      catch Class:Reason:Stack -> {failed, {Class, Reason, Stack}}
                      end);
        false -> {ok, Default}
    end.

-spec judge(outcome()) -> outcome().
judge({failed, {Class, {Skip, Why}, _}})
  when Class =/= error, Skip =:= skip orelse Skip =:= skipped ->
    {ok, {skip, Why}};
judge({ok, {skipped, Why}}) -> {ok, {skip, Why}};
judge({ok, {Tag, Why}}) when Tag =:= 'EXIT'; Tag =:= failed -> {failed, unsend_test:ending_of(Why)};
judge(Outcome) -> Outcome.

-spec judge_case(outcome()) -> outcome().
judge_case({ok, {fail, Why}}) -> {failed, unsend_test:ending_of(Why)};
judge_case(Outcome) -> judge(Outcome).

%% Takes in an information function's timetrap and requirements.
-spec inform(module(), atom(), list(), #scope{}) -> {ok, #scope{}} | {tc_auto_skip, term()}.
inform(Module, Function, Args, #scope{timetrap = Timetrap} = Scope) ->
    try
        Info = info(Module, Function, Args),
        {unsend_ct_config:require_all(Info), proplists:get_value(timetrap, Info, Timetrap)}
    of
        {ok, Time} -> {ok, Scope#scope{timetrap = Time}};
        {{error, Why}, _} -> {tc_auto_skip, {require_failed, Why}}
    catch
        error:_ -> {tc_auto_skip, {bad_return_value, {Function, length(Args)}}}
    end.

%% With what every function is told, whatever the ones before it returned.
-spec make_config(#scope{}) -> list().
make_config(#scope{groups = Groups, config = Config, folders = Folders}) ->
    Facts = [{watchdog, self()}, {tc_group_properties, hd(Groups ++ [[]])},
             {tc_group_path, lists:nthtail(min(length(Groups), 1), Groups)} | Folders],
    lists:foldl(fun({Key, _} = Fact, Old) -> lists:keystore(Key, 1, Old, Fact) end, Config, Facts).

%% Suites and groups

-spec set_up(#scope{}) -> {ok, #scope{}} | skip().
set_up(#scope{suite = Suite, groups = Groups, settings = Settings} = Outer) ->
    {Function, Informant, Args} = case Groups of
                                      [] -> {init_per_suite, suite, []};
                                      [[{name, Group} | _] | _] -> {init_per_group, group, [Group]}
                                  end,
    case inform(Suite, Informant, Args, Outer) of
        {ok, Scope} ->
            case configure(Function, Args, Scope) of
                {_, {ok, Config}} when is_list(Config) ->
                    Hooks = unsend_ct_hooks:install(proplists:get_value(ct_hooks, Config, []),
                                                    Scope#scope.hooks),
                    {ok, Scope#scope{config = proplists:delete(ct_hooks, Config), hooks = Hooks}};
                {_, {ok, Skip}} when element(1, Skip) =:= skip;
                                     element(1, Skip) =:= skip_and_save ->
                    {tc_user_skip, element(2, Skip)};
                {_, {ok, Other}} when Function =:= init_per_group, not is_tuple(Other) ->
                    {ok, Scope};
                {Pid, Outcome} ->
                    Name = unsend_test:name(Scope#scope.name, Function),
                    unsend_test:fail(Name, Pid, to_ending(Outcome), Settings),
                    {tc_auto_skip, {failed, {Suite, Function}}}
            end;
        Skip ->
            Skip
    end.

-spec to_ending(outcome()) -> unsend_test:ending().
to_ending({failed, Ending}) -> Ending;
to_ending({ok, {fail, Why}}) -> {exit, Why, []};
to_ending({ok, Other}) -> {error, {bad_return, Other}, []}.

%% A crash here fails nothing.
-spec clean_up(#scope{}) -> term().
clean_up(#scope{groups = Groups} = Scope) ->
    {_, {_, Value}} = case Groups of
                          [] -> configure(end_per_suite, [], Scope);
                          [[{name, Group} | _] | _] -> configure(end_per_group, [Group], Scope)
                      end,
    Value.

-spec configure(atom(), list(), #scope{}) -> {pid(), outcome()}.
configure(Function, Args, #scope{suite = Suite, name = Name} = Outer) ->
    Scope = case inform(Suite, Function, Args, Outer) of {ok, Own} -> Own; _ -> Outer end,
    Config = make_config(Scope),
    unsend_test:fixture(if is_atom(Name) -> atom_to_binary(Name); true -> Name end),
    Call = fun() -> call_hooked(Suite, Function, Args, Config, Scope) end,
    case supervise(fixture, Call, Scope) of
        {Pid, {done, Outcome}} -> {Pid, Outcome};
        {Pid, {_Stage, Ending}} -> stop(Pid), {Pid, {failed, Ending}}
    end.

%% The hooks may stand in for the call, and change its outcome.
-spec call_hooked(module(), atom(), list(), list(), #scope{}) -> outcome().
call_hooked(Module, Function, Args, Given, Scope) ->
    Outcome = case unsend_ct_hooks:pre(Scope, Function, Args, Given) of
                  Config when is_list(Config) -> call(Module, Function, Args ++ [Config], Config);
                  Verdict -> Config = Given, {ok, Verdict}
              end,
    Return = case Outcome of
                 {ok, Returned} when is_list(Returned), Function =:= init_per_testcase -> ok;
                 {ok, Returned} -> Returned;
                 {failed, {_, Reason, Stack}} -> {'EXIT', {Reason, Stack}}
             end,
    case unsend_ct_hooks:post(Scope, Function, Args, Config, Return) of
        Return -> Outcome;
        Changed -> judge({ok, Changed})
    end.

%% Test cases

%% Returns: also what it saves for the next one.
-spec run(name(), module(), atom(), #scope{}) -> {ok | failed | skipped, Saved :: list()}.
run(Name, Module, Case, #scope{settings = Settings} = Outer) ->
    unsend_test:started(Name, #{function => {Module, Case, 1}}, Settings),
    {Status, Saved} = case inform(Module, Case, [], Outer) of
                          {ok, Scope} ->
                              watch_case(Name, Module, Case,
                                         Scope#scope{config = make_config(Scope)});
                          {tc_auto_skip, Missing} ->
                              {{auto_skipped, Missing}, []}
                      end,
    Result = case Status of
                 ok ->
                     unsend_test:finished(Name, passed, Settings);
                 {failed, Why} ->
                     unsend_test:finished(Name, failed, Settings),
                     unsend_ct_hooks:notify(Outer, on_tc_fail, Case, Why),
                     failed;
                 {How, Why} ->
                     Skip = {if How =:= skipped -> tc_user_skip; true -> tc_auto_skip end, Why},
                     skip(Name, Skip, Settings),
                     unsend_ct_hooks:notify(Outer, on_tc_skip, Case, Skip),
                     skipped
             end,
    {Result, [{saved_config, {Case, Config}} || Config <- lists:sublist(Saved, 1)]}.

-spec skip(name(), skip(), unsend_test:settings()) -> ok.
skip(Name, {Kind, Why}, Settings) ->
    Text = case io_lib:deep_char_list(Why) orelse is_binary(Why) of
               true -> io_lib:format("~ts", [Why]);
               false -> io_lib:format("~0tP", [Why, 20])
           end,
    How = if Kind =:= tc_user_skip -> skipped; true -> auto_skipped end,
    unsend_test:finished(Name, {How, unicode:characters_to_binary(Text)}, Settings).

-spec watch_case(name(), module(), atom(), #scope{}) -> {status(), list()}.
watch_case(Name, Module, Case, #scope{settings = Settings} = Scope) ->
    case supervise(test, fun() -> run_case(Name, Module, Case, Scope) end, Scope) of
        {_, {done, Result}} ->
            Result;
        {Pid, {{'end', Status}, _}} ->
            stop(Pid),
            {Status, []};
        {Pid, {init, Ending}} ->
            Result = skip_unprepared(Name, Pid, Ending, Settings),
            stop(Pid),
            Result;
        {Pid, {{body, Config}, {_, Reason, _} = Ending}} ->
            unsend_test:failed(Name, Pid, Ending, Settings),
            stop(Pid),
            Failed = {failed, Reason},
            End = fun() -> end_case(Name, Module, Case, Config, Failed, Scope) end,
            {Ender, _} = supervise(fixture, End, Scope),
            stop(Ender),
            {Failed, []}
    end.

-spec skip_unprepared(name(), pid(), unsend_test:ending(), unsend_test:settings()) ->
          {status(), []}.
skip_unprepared(Name, Pid, Ending, Settings) ->
    unsend_test:fail(unsend_test:name(Name, init_per_testcase), Pid, Ending, Settings),
    {{auto_skipped, {failed, init_per_testcase}}, []}.

-spec run_case(name(), module(), atom(), #scope{}) -> {status(), list()}.
run_case(Name, Module, Case, #scope{settings = Settings} = Scope) ->
    case call_hooked(Module, init_per_testcase, [Case], Scope#scope.config, Scope) of
        {ok, Config} when is_list(Config) ->
            enter({body, Config}),
            Body = fun() -> Module:Case(Config) end,
            {Status, Saved} = case unsend_test:body(Name, Body, fun judge_case/1, Settings) of
                                  {ok, {skip, Why}} -> {{skipped, Why}, []};
                                  {ok, {skip_and_save, Why, Kept}} -> {{skipped, Why}, [Kept]};
                                  {ok, {save_config, Kept}} -> {ok, [Kept]};
                                  {ok, _} -> {ok, []};
                                  {failed, {error, Why, Stack}} -> {{failed, {Why, Stack}}, []};
                                  {failed, {_, Why, _}} -> {{failed, Why}, []}
                              end,
            {Final, SavedLater} = end_case(Name, Module, Case, Config, Status, Scope),
            {Final, SavedLater ++ Saved};
        {ok, {skip, Why}} ->
            {{skipped, Why}, []};
        {ok, {skip_and_save, Why, Kept}} ->
            {{skipped, Why}, [Kept]};
        {ok, {fail, Why}} ->
            {fail(Name, Why, Settings), []};
        Outcome ->
            skip_unprepared(Name, self(), to_ending(Outcome), Settings)
    end.

-spec fail(name(), term(), unsend_test:settings()) -> status().
fail(Name, Why, Settings) ->
    unsend_test:failed(Name, self(), unsend_test:ending_of(Why), Settings),
    {failed, Why}.

-spec end_case(name(), module(), atom(), list(), status(), #scope{}) -> {status(), list()}.
end_case(Name, Module, Case, Given, Status, #scope{settings = Settings} = Scope) ->
    enter({'end', Status}),
    Told = [{tc_status, Status} | Given],
    Hooked = unsend_ct_hooks:pre(Scope, end_per_testcase, [Case], Told),
    Config = if is_list(Hooked) -> Hooked; true -> Told end,
    {Ended, Saved} = case call(Module, end_per_testcase, [Case, Config], ok) of
                         {ok, {fail, Why}} -> {fail(Name, Why, Settings), []};
                         {ok, {save_config, Kept}} -> {Status, [Kept]};
                         _ -> {Status, []}
                     end,
    Return = case Ended of
                 ok -> ok;
                 {failed, Reason} -> {error, Reason};
                 {skipped, Reason} -> {skip, Reason}
             end,
    case unsend_ct_hooks:post(Scope, end_per_testcase, [Case], Config, Return) of
        Return -> {Ended, Saved};
        {skip, Other} -> {{skipped, Other}, Saved};
        {Tag, Other} when Tag =:= fail; Tag =:= error -> {fail(Name, Other, Settings), Saved};
        Changed when is_list(Changed) -> {proplists:get_value(tc_status, Changed, ok), Saved};
        _ -> {ok, Saved}
    end.

%% The process

%% Returns: what Fun returned; or where and how it was cut short. One that timed out is still there.
-spec supervise(test | fixture, fun(() -> Value), #scope{}) ->
          {pid(), {done, Value} | {stage(), unsend_test:ending()}}.
supervise(Role, Fun, #scope{timetrap = Timetrap}) ->
    receive after ?PAUSE_MS -> ok end,
    {Pid, Monitor} = spawn_monitor(?MODULE, Role, [Fun, self()]),
    {Pid, await(Pid, Monitor, init, to_ms(Timetrap), start_timer(to_ms(Timetrap)))}.

%% As in Common Test, its end takes along the processes that are linked to it.
-spec test(fun(() -> term()), pid()) -> no_return().
test(Fun, Watcher) ->
    put(?MODULE, Watcher),
    exit({shutdown, {?MODULE, Fun()}}).

%% The same, by the name that the process is shown with.
-spec fixture(fun(() -> term()), pid()) -> no_return().
fixture(Fun, Watcher) -> test(Fun, Watcher).

-spec await(pid(), reference(), stage(), timeout(), reference()) ->
          {done, term()} | {stage(), unsend_test:ending()}.
await(Pid, Monitor, Stage, Ms, Timer) ->
    receive
        {Pid, {timetrap, Other}} ->
            _ = erlang:cancel_timer(Timer),
            await(Pid, Monitor, Stage, Other, start_timer(Other));
        {Pid, get_timetrap} ->
            Pid ! {self(), timetrap, Ms},
            await(Pid, Monitor, Stage, Ms, Timer);
        {Pid, Next} ->
            await(Pid, Monitor, Next, Ms, Timer);
        {timeout, Timer, timetrap} ->
            demonitor(Monitor, [flush]),
            {Stage, {exit, {timetrap_timeout, Ms}, unsend_test:find_stack(Pid)}};
        {'DOWN', Monitor, process, Pid, Reason} ->
            _ = erlang:cancel_timer(Timer),
            case Reason of
                {shutdown, {?MODULE, Value}} -> {done, Value};
                _ -> {Stage, unsend_test:ending_of(Reason)}
            end
    end.

-spec start_timer(timeout()) -> reference().
start_timer(infinity) -> make_ref();
start_timer(Ms) -> erlang:start_timer(Ms, self(), timetrap).

-spec stop(pid()) -> true.
stop(Pid) -> exit(Pid, kill).

-spec enter(stage() | {timetrap, timeout()}) -> ok.
enter(Stage) ->
    _ = [Watcher ! {self(), Stage} || Watcher <- [get(?MODULE)], is_pid(Watcher)],
    ok.

-spec set_timetrap(term()) -> ok.
set_timetrap(Time) -> enter({timetrap, to_ms(Time)}).

%% Only the process that runs the function has one.
-spec get_timetrap() -> timeout().
get_timetrap() ->
    case get(?MODULE) of
        undefined ->
            infinity;
        Watcher ->
            Watcher ! {self(), get_timetrap},
            receive {Watcher, timetrap, Ms} -> Ms end
    end.

-spec to_ms(term()) -> timeout().
to_ms({seconds, N}) -> round(N * 1000);
to_ms({minutes, N}) -> to_ms({seconds, N * 60});
to_ms({hours, N}) -> to_ms({minutes, N * 60});
to_ms({Module, Function, Args}) -> to_ms(apply(Module, Function, Args));
to_ms(Fun) when is_function(Fun, 0) -> to_ms(Fun());
to_ms(infinity) -> infinity;
to_ms(Ms) when is_number(Ms) -> round(Ms).
