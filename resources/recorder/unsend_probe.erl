%% What instrumented code calls in order to send and receive, and what all probes share.
%%
%% A message carries the slot of its send's note in its seq_trace token, which the receiver reads
%% once it has taken it. So the message itself is unchanged, and which one a receive took is known,
%% not inferred from arrivals.
-module(unsend_probe).

-export([send/2, received/1, timed_out/0, patience/1]).
-export([apply/3, make_fun/3, made/1]).
-export([enter/2, know/2, is_known/1, recall/1, mode_for/1]).
-export([begin_event/1, give_way/0, maybe_delay/1, pause/0, note/2, attempt/4, conclude/1]).
-export([lock/1, unlock/1, send/4, is_ours/1]).
-export_type([probe/0, outcome/0]).

-compile({no_auto_import, [apply/3]}).

-include("unsend_probe.hrl").

-type probe() :: #probe{}.
-type hashed() :: {unsend_digest:digest(), unsend_digest:hints()}.
-type outcome() :: {ok, term()} | {error | exit | throw, term(), list()}.

%% The BEAM gives a process 4000 reductions at a time.
-define(SAFE_REDUCTIONS, 2500).
-define(SPINS, 100).
-define(MAX_RECALLED, 256).

%% The targets that are no process, as in us-notes.h.
-define(ALIAS, 16#ffffffff).
-define(NOBODY, 16#fffffffe).

%% A token's serial is a pair, and each message or signal that passes the token on adds one to its
%% second number. A send sets that to its slot, and the first to this plus what the second will
%% then be, so only its own message has the two that far apart. Twice as far says that the token's
%% label has hints.
-define(MARK, (1 bsl 56)).

%% As seq_trace:set_token([]), whose call would cost as much again.
-define(DROP_TOKEN, erlang:seq_trace(sequential_trace_token, [])).

-compile({inline, [begin_event/1, give_way/0, recall/1, send_numbered/5]}).

%% Processes

-spec enter(probe(), mfa()) -> ok.
enter(Parent, InitialCall) ->
    Number = know(self(), InitialCall),
    put(?RECALLED, #{self() => Number}),
    put(?SLICE, 0),
    put(?PROBE, Parent#probe{number = Number}),
    ok.

-spec know(pid(), mfa()) -> non_neg_integer().
know(Pid, InitialCall) ->
    Number = unsend_terms:pid_number(Pid),
    ets:insert(?KNOWN, {Pid, Number, InitialCall}),
    Number.

-spec is_known(term()) -> boolean().
is_known(Subject) ->
    recall(Subject) =/= unknown.

%% The number of a process, or the kind of a module. The table takes as long as a message does, so
%% each process keeps what it has found there.
-spec recall(term()) -> term().
recall(Subject) ->
    case get(?RECALLED) of
        #{Subject := Value} -> Value;
        Recalled -> look_up(Subject, Recalled)
    end.

-spec look_up(term(), map() | undefined) -> term().
look_up(Subject, Recalled) ->
    case ets:lookup(?KNOWN, Subject) of
        [] ->
            unknown;
        [Row] ->
            Value = element(2, Row),
            Kept = if map_size(Recalled) < ?MAX_RECALLED -> Recalled; true -> #{} end,
            _ = is_map(Recalled) andalso put(?RECALLED, Kept#{Subject => Value}),
            Value
    end.

%% How replay is to make a call about a process or a port; see unsend_effects.
-spec mode_for(term()) -> exact | input.
mode_for(Subject) ->
    case (is_pid(Subject) orelse is_port(Subject)) andalso not is_known(Subject) of
        true -> input;
        false -> exact
    end.

%% Events

-spec begin_event(probe()) -> ok.
begin_event(Probe) ->
    _ = Probe#probe.delays andalso maybe_delay(Probe),
    give_way().

%% A process can be killed only while it is scheduled out. Giving way early keeps that from
%% happening between an action and its note.
-spec give_way() -> ok.
give_way() ->
    {reductions, Now} = process_info(self(), reductions),
    case Now - get(?SLICE) > ?SAFE_REDUCTIONS of
        true ->
            put(?SLICE, Now),
            erlang:yield(),
            ok;
        false ->
            ok
    end.

%% Delays get rarer as a process goes on, so that a long run still ends soon.
-spec maybe_delay(probe()) -> boolean().
maybe_delay(#probe{delays = false}) ->
    false;
maybe_delay(#probe{}) ->
    {reductions, Work} = process_info(self(), reductions),
    Dice = erlang:phash2({os:perf_counter(), self()}, 4 + Work div 2000),
    Dice =:= 0 andalso pause().

-spec pause() -> boolean().
pause() ->
    put(?WAITING, delayed),
    receive after 1 -> erase(?WAITING) =:= delayed end.

-spec note(probe(), tuple()) -> ok.
note(#probe{trace = Trace, number = Number}, Entry) ->
    Trace ! {?STAMP, Number, Entry},
    ok.

%% Calls a function with recording off.
-spec attempt(probe(), module(), atom(), list()) -> outcome().
attempt(Probe, Module, Function, Args) ->
    put(?PROBE, {Module, Function, length(Args)}),
    try erlang:apply(Module, Function, Args) of
        Value -> {ok, Value}
    catch
        Class:Reason:Stack -> {Class, Reason, [Frame || Frame <- Stack, not is_ours(Frame)]}
    after
        put(?PROBE, Probe)
    end.

%% Whether a frame of a stack is the recorder's, which the program should not see.
-spec is_ours(tuple()) -> boolean().
is_ours(Frame) ->
    lists:member(element(1, Frame), [?MODULE, unsend_applications, unsend_digest, unsend_effects,
                                     unsend_links, unsend_memory, unsend_mirrors, unsend_outside,
                                     unsend_recorder, unsend_ring, unsend_terms, unsend_trace,
                                     unsend_tracers]).

-spec conclude(outcome()) -> term().
conclude({ok, Value}) -> Value;
conclude({Class, Reason, Stack}) -> erlang:raise(Class, Reason, Stack).

%% Calls on names, links and shared memory are made and noted under one lock, so the order of their
%% notes is the order in which they happened.
-spec lock(probe()) -> ok.
lock(Probe) ->
    lock(Probe, ?SPINS).

-spec lock(probe(), non_neg_integer()) -> ok.
lock(#probe{lock = Lock, number = Number} = Probe, Spins) ->
    case atomics:compare_exchange(Lock, 1, 0, Number + 1) of
        Holder when Holder =:= ok; Holder =:= Number + 1 ->
            ok;
        _ ->
            %% Yielding never gives way to a holder of lower priority.
            _ = if Spins > 0 -> erlang:yield(); true -> pause() end,
            lock(Probe, max(0, Spins - 1))
    end.

%% If the process of this probe has the lock. The collector does so for each one that exits.
-spec unlock(probe()) -> ok.
unlock(#probe{lock = Lock, number = Number}) ->
    _ = atomics:compare_exchange(Lock, 1, Number + 1, 0),
    ok.

%% Messages

-spec send(term(), term()) -> term().
send(To, Message) ->
    case get(?PROBE) of
        #probe{} = Probe -> send(Probe, To, Message, none);
        _ -> To ! Message
    end.

%% Options are those of erlang:send/3, or `none' for the operator.
-spec send(probe(), term(), term(), list() | none) -> term().
send(Probe, To, Message, Options) ->
    Hashed = {Digest, Hints} = unsend_digest:message(Message),
    begin_event(Probe),
    case destination(To, Message, Options) of
        unknown ->
            conclude(send_outside(Probe, To, Message, Options));
        {name, Name} ->
            lock(Probe),
            Outcome = send_by_name(Probe, To, whereis(Name), Message, Hashed, Options),
            unlock(Probe),
            conclude(Outcome);
        Number ->
            send_numbered(Probe, To, Message, {unsend_digest:address(Digest, Number), Hints},
                          Options)
    end.

%% A send is noted before it is made, so one that will fail is left to send_outside/4.
-spec destination(term(), term(), list() | none) -> unknown | {name, atom()} | non_neg_integer().
destination(To, Message, none) ->
    destination(To, Message);
destination(To, Message, Options) ->
    case are_send_options(Options) of
        true -> destination(To, Message);
        false -> unknown
    end.

-spec are_send_options(term()) -> boolean().
are_send_options([Option | Options]) ->
    lists:member(Option, [noconnect, nosuspend]) andalso are_send_options(Options);
are_send_options(Rest) ->
    Rest =:= [].

%% A reply of the I/O protocol is taken inside module io, which is not recorded.
-spec destination(term(), term()) -> unknown | {name, atom()} | non_neg_integer().
destination(_To, {io_reply, _, _}) ->
    unknown;
destination(Pid, _Message) when is_pid(Pid) ->
    recall(Pid);
destination(Alias, _Message) when is_reference(Alias) ->
    ?ALIAS;
destination(Name, _Message) when is_atom(Name) ->
    {name, Name};
destination({Name, Node}, _Message) when is_atom(Name), Node =:= node() ->
    {name, Name};
destination(_Other, _Message) ->
    unknown.

-spec send_by_name(probe(), term(), pid() | port() | undefined, term(), hashed(), list() | none) ->
          outcome().
send_by_name(Probe, Name, undefined, Message, _Hashed, Options) when is_atom(Name) ->
    Outcome = attempt(Probe, erlang, send, send_args(Name, Message, Options)),
    note(Probe, {op, send, exact, true, none, [], Outcome}),
    Outcome;
send_by_name(#probe{ring = Ring, number = Sender} = Probe, To, Holder, Message, Hashed, Options) ->
    case if Holder =:= undefined -> ?NOBODY; true -> recall(Holder) end of
        unknown ->
            send_outside(Probe, To, Message, Options);
        Number ->
            _ = unsend_ring:add(Ring, ?BY_NAME, Sender, Number),
            %% To the holder, which may end before its name is looked up again.
            Target = if is_pid(Holder) -> Holder; true -> To end,
            {ok, send_numbered(Probe, Target, Message, Hashed, Options)}
    end.

-spec send_numbered(probe(), term(), term(), hashed(), list() | none) -> term().
send_numbered(#probe{ring = Ring, number = Number}, To, Message, {Digest, Hints}, Options) ->
    Slot = unsend_ring:add(Ring, ?SEND, Number, Digest),
    _ = case Hints of
            [] ->
                erlang:seq_trace(serial, {?MARK + Slot + 1, Slot});
            _ ->
                _ = erlang:seq_trace(label, Hints),
                erlang:seq_trace(serial, {2 * ?MARK + Slot + 1, Slot})
        end,
    Result = case Options of
                 none -> To ! Message;
                 _ -> erlang:send(To, Message, Options)
             end,
    _ = ?DROP_TOKEN,
    Result.

-spec send_outside(probe(), term(), term(), list() | none) -> outcome().
send_outside(Probe, To, Message, Options) ->
    Outcome = attempt(Probe, erlang, send, send_args(To, Message, Options)),
    note(Probe, {op, send, input, false, none, [To, Message], Outcome}),
    Outcome.

-spec send_args(term(), term(), list() | none) -> list().
send_args(To, Message, none) -> [To, Message];
send_args(To, Message, Options) -> [To, Message, Options].

%% The start of every clause of a receive.
-spec received(term()) -> ok.
received(Message) ->
    case get(?PROBE) of
        #probe{ring = Ring, number = Number} = Probe ->
            erase(?WAITING),
            _ = case erlang:seq_trace_info(serial) of
                    {serial, {Mark, Serial}} when Mark - Serial =:= ?MARK;
                                                  Mark - Serial =:= 2 * ?MARK ->
                        _ = Mark - Serial > ?MARK
                            andalso unsend_digest:learn(Message,
                                                        element(2, erlang:seq_trace_info(label))),
                        unsend_ring:add(Ring, ?TAKE, Number, (Serial - 1) band 16#ffffffff);
                    _ ->
                        note(Probe, {message, Message})
                end,
            _ = ?DROP_TOKEN,
            _ = Probe#probe.delays andalso maybe_delay(Probe),
            ok;
        _ ->
            ok
    end.

%% The start of every `after'.
-spec timed_out() -> ok.
timed_out() ->
    case get(?PROBE) of
        #probe{ring = Ring, number = Number} ->
            erase(?WAITING),
            _ = unsend_ring:add(Ring, ?TIMEOUT, Number, 0),
            ok;
        _ ->
            ok
    end.

%% Around the time of every `after'.
-spec patience(Time) -> Time.
patience(Time) ->
    _ = is_integer(Time) andalso is_record(get(?PROBE), probe) andalso put(?WAITING, timed),
    Time.

%% Calls

%% A call whose function is known only now.
-spec apply(term(), term(), term()) -> term().
apply(Module, Function, Args) when is_atom(Module), is_atom(Function), length(Args) >= 0 ->
    case is_record(get(?PROBE), probe) andalso route(Module, Function, length(Args)) of
        {Handler, Name} -> Handler:Name(Module, Function, Args);
        false when Function =:= start, length(Args) =:= 2 ->
            unsend_applications:start(Module, Args);
        false when Function =:= prep_stop orelse Function =:= stop, length(Args) =:= 1 ->
            unsend_applications:stop(Module, Function, Args);
        _ -> erlang:apply(Module, Function, Args)
    end;
apply(Module, Function, Args) ->
    erlang:apply(Module, Function, Args).

-spec route(module(), atom(), arity()) -> unsend_routes:route().
route(Module, Function, Arity) ->
    unsend_routes:route(Module, Function, Arity, fun unsend_code:ensure/1).

-spec make_fun(term(), term(), term()) -> function().
make_fun(M, F, Arity) ->
    Plain = erlang:make_fun(M, F, Arity),
    case is_record(get(?PROBE), probe) andalso route(M, F, Arity) =/= plain of
        true -> erlang:make_fun(unsend_funs, unsend_funs:name(M, F), Arity);
        false -> Plain
    end.

%% After each make_ref/0, so that replay can sort references as they sort here.
-spec made(reference()) -> ok.
made(Ref) ->
    case get(?PROBE) of
        #probe{} = Probe -> note(Probe, {made, Ref});
        _ -> ok
    end.
