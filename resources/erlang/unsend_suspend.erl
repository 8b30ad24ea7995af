%% erlang:suspend_process/2 and resume_process/1.
%%
%% The suspended process has the mark [Suspender], and the suspender #{Pid => {Count, Watcher}}.
%% The watcher is a hidden process, which lifts the suspension when the suspender ends.
-module(unsend_suspend).

-export([suspend/2, resume/1]).

-type suspension() :: {Count :: pos_integer(), Watcher :: pid()} | false.

-spec suspend(term(), term()) -> boolean() | badarg | badopt | exited.
suspend(Pid, _Options) when not is_pid(Pid); Pid =:= self(); node(Pid) =/= node() ->
    badarg;
suspend(Pid, Options) ->
    case length(Options) >= 0 andalso lists:all(fun is_option/1, Options) of
        true -> answer(add(Pid, lists:member(unless_suspending, Options)), Options);
        false -> badopt
    end.

-spec is_option(term()) -> boolean().
is_option({asynchronous, _Tag}) -> true;
is_option(Option) -> Option =:= asynchronous orelse Option =:= unless_suspending.

-spec add(pid(), boolean()) -> suspended | not_suspended | exited.
add(Pid, IsOnce) ->
    Self = self(),
    case {unsend_runtime:update_mark(Pid, '$suspended', fun(All) -> lists:usort([Self | All]) end),
          find(Pid)} of
        {gone, _} -> exited;
        {_, {_, _}} when IsOnce -> not_suspended;
        {_, {Count, Watcher}} -> note(Pid, {Count + 1, Watcher}), suspended;
        {_, false} -> note(Pid, {1, start_watcher(Self, Pid)}), suspended
    end.

-spec answer(suspended | not_suspended | exited, list()) -> boolean() | badarg.
answer(State, Options) ->
    _ = [self() ! {Tag, if State =:= exited -> exited; true -> suspended end}
         || {asynchronous, Tag} <- Options],
    case State =:= exited andalso Options -- [unless_suspending] =:= [] of
        true -> badarg;
        false -> State =/= not_suspended
    end.

-spec resume(term()) -> true.
resume(Pid) ->
    case is_pid(Pid) andalso node(Pid) =:= node() andalso is_process_alive(Pid) andalso find(Pid) of
        false ->
            error(badarg, [Pid]);
        {1, Watcher} ->
            note(Pid, false),
            lift(self(), Pid),
            exit(Watcher, kill);
        {Count, Watcher} ->
            note(Pid, {Count - 1, Watcher}),
            true
    end.

-spec find(pid()) -> suspension().
find(Pid) ->
    case unsend_runtime:mark(self(), '$suspending') of
        #{Pid := Suspension} -> Suspension;
        _ -> false
    end.

-spec note(pid(), suspension()) -> ok.
note(Pid, Suspension) ->
    Change = fun([]) -> #{Pid => Suspension};
                (All) when Suspension =:= false -> maps:remove(Pid, All);
                (All) -> All#{Pid => Suspension}
             end,
    _ = unsend_runtime:update_mark(self(), '$suspending', Change),
    ok.

-spec lift(pid(), pid()) -> ok.
lift(Suspender, Pid) ->
    _ = unsend_runtime:update_mark(Pid, '$suspended', fun(All) -> All -- [Suspender] end),
    ok.

-spec start_watcher(pid(), pid()) -> pid().
start_watcher(Suspender, Pid) ->
    Watch = fun() ->
                    Monitor = monitor(process, Suspender),
                    receive {'DOWN', Monitor, _, _, _} -> lift(Suspender, Pid) end
            end,
    unsend:spawn(node(), erlang, apply, [Watch, []], [unsend_system]).
