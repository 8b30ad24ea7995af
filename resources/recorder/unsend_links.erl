%% The calls that decide what an exit signal does: link, unlink, exit/2 and the flag trap_exit.
%% Their notes are those of unsend_effects.
%%
%% They are made under the lock, and one whose effect depends on the signals that others have sent
%% handles those first. So the order of the notes says which came in time.
-module(unsend_links).

-export([call/3]).

-import(unsend_probe, [attempt/4, note/2]).

-type probe() :: unsend_probe:probe().

-spec call(probe(), atom(), list()) -> term().
call(Probe, exit, [Pid, Reason] = Args) when Pid =:= self() ->
    note(Probe, {op, exit, exact, false, none, Args, {ok, true}}),
    exit(Pid, Reason);
call(Probe, Function, Args) ->
    unsend_probe:lock(Probe),
    Outcome = perform(Probe, Function, Args),
    unsend_probe:unlock(Probe),
    unsend_probe:conclude(Outcome).

-spec perform(probe(), atom(), list()) -> unsend_probe:outcome().
perform(Probe, exit, [Pid, _] = Args) ->
    %% Noted first, as the caller may not live to do it afterwards.
    _ = note_op(Probe, exit, Pid, none, Args, {ok, true}),
    attempt(Probe, erlang, exit, Args);
perform(Probe, link, [Pid]) ->
    Outcome = attempt(Probe, erlang, link, [Pid]),
    %% One that traps exits cannot tell from the result whether the other was alive.
    Name = case traps_exits() of true -> trapping_link; false -> link end,
    note_op(Probe, Name, Pid, Pid, [Pid], Outcome);
perform(Probe, unlink, [Pid]) ->
    handle_signals(),
    Outcome = attempt(Probe, erlang, unlink, [Pid]),
    _ = traps_exits() andalso note_exit_messages(Probe, Pid),
    note_op(Probe, unlink, Pid, none, [Pid], Outcome);
perform(Probe, process_flag, Args) ->
    handle_signals(),
    Outcome = attempt(Probe, erlang, process_flag, Args),
    _ = Outcome =:= {ok, true} andalso not traps_exits() andalso note_exit_messages(Probe, any),
    note_op(Probe, process_flag, self(), none, Args, Outcome).

-spec note_op(probe(), atom(), term(), term(), list(), Outcome) -> Outcome.
note_op(Probe, Name, Subject, Seen, Args, Outcome) ->
    note(Probe, {op, Name, unsend_probe:mode_for(Subject), true, Seen, Args, Outcome}),
    Outcome.

-spec traps_exits() -> boolean().
traps_exits() ->
    process_info(self(), trap_exit) =:= {trap_exit, true}.

%% A process handles its signals before it counts its messages.
-spec handle_signals() -> ok.
handle_signals() ->
    _ = process_info(self(), message_queue_len),
    ok.

%% Signals that have become messages outlive the link or the flag that made them so.
-spec note_exit_messages(probe(), term()) -> map().
note_exit_messages(Probe, From) ->
    {messages, Messages} = process_info(self(), messages),
    Exits = [Exit || {'EXIT', Pid, _} = Exit <- Messages, From =:= any orelse From =:= Pid,
                     unsend_probe:is_known(Pid)],
    lists:foldl(fun(Exit, Counts) ->
                        Count = maps:get(Exit, Counts, 0) + 1,
                        note(Probe, {arrived, Exit, Count}),
                        Counts#{Exit => Count}
                end, #{}, Exits).
