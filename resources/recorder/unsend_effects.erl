%% The functions of module erlang that replay performs again: each is made and then noted, as the
%% primitives that Unsend runs it with (see unsend_patch_erlang).
%%
%% A note is {op, Name, Mode, Ordered, Seen, Args, Outcome}. Seen is the process that the call
%% involved, or `none'. Args are the first arguments of the primitive, or the digest of them all.
%% The mode says what replay does with the outcome:
%%   exact      it waits until its own is the same
%%   unordered  the same, but for the order of a list, which it takes from the note
%%   loose      it takes the noted one
%%   input      it does not make the call, which was about something that is not recorded
-module(unsend_effects).

-export([call/3, run/2, before_monitor/1, after_monitor/2]).

-include("unsend_probe.hrl").

-import(unsend_probe, [attempt/4, begin_event/1, conclude/1, is_known/1, mode_for/1, note/2]).

-type probe() :: unsend_probe:probe().
-type call() :: {module(), atom(), list()}.
-type mode() :: exact | unordered | loose | input.

-spec call(module(), atom(), list()) -> term().
call(Module, Function, Args) ->
    case get(?PROBE) of
        #probe{} = Probe ->
            begin_event(Probe),
            effect(Probe, Function, Args);
        _ ->
            _ = lists:member(Function, [exit, exit_signal]) andalso expose(hd(Args)),
            apply(Module, Function, Args)
    end.

%% Says that a process may be killed by something that replay will not see.
-spec expose(term()) -> term().
expose(Pid) ->
    note_about(Pid, {exposed}).

-spec note_about(term(), tuple()) -> term().
note_about(Pid, Entry) ->
    [unsend_trace:note(Number, Entry) || {_, Number, _} <- ets:lookup(?KNOWN, Pid)].

-spec effect(probe(), atom(), list()) -> term().
effect(Probe, Spawn, Args) when Spawn =:= spawn; Spawn =:= spawn_link; Spawn =:= spawn_monitor ->
    Options = [link || Spawn =:= spawn_link] ++ [monitor || Spawn =:= spawn_monitor],
    start(Probe, Args, Options, {Spawn, Args});
effect(_Probe, is_recorded, []) ->
    true;
effect(Probe, test, [_Report]) ->
    %% Of module unsend, like the one before. The report may hold a stack, so it is not compared.
    conclude(note_op(Probe, test, exact, none, [], {ok, ok}));
effect(Probe, spawn_opt, Args) ->
    start(Probe, lists:droplast(Args), lists:last(Args), {spawn_opt, Args});
effect(Probe, send, [To, Message, Options]) ->
    unsend_probe:send(Probe, To, Message, Options);
effect(Probe, Send, [To, Message]) when Send =:= send; Send =:= '!' ->
    unsend_probe:send(Probe, To, Message, none);
effect(Probe, send_nosuspend, [To, Message | _]) ->
    unsend_probe:send(Probe, To, Message, []) =:= ok;
effect(Probe, Name, Args) when Name =:= register; Name =:= unregister; Name =:= whereis;
                               Name =:= registered ->
    unsend_probe:lock(Probe),
    Outcome = use_name(Probe, Name, Args),
    unsend_probe:unlock(Probe),
    conclude(Outcome);
effect(Probe, process_flag, [trap_exit, _] = Args) ->
    unsend_links:call(Probe, process_flag, Args);
effect(Probe, Name, [_] = Args) when Name =:= link; Name =:= unlink ->
    unsend_links:call(Probe, Name, Args);
effect(Probe, exit, [Pid, _] = Args) when is_pid(Pid); is_port(Pid) ->
    unsend_links:call(Probe, exit, Args);
effect(Probe, exit_signal, [Pid, Reason | Options] = Args) ->
    %% The same steps as in unsend_patch_erlang.
    erlang:function_exported(erlang, exit_signal, length(Args)) orelse error(undef),
    case {Pid, Reason} =:= {self(), normal} andalso lists:member(Options, [[], [[]]])
        andalso effect(Probe, process_info, [Pid, trap_exit]) of
        {trap_exit, false} -> true;
        _ -> call(erlang, exit, Args)
    end;
effect(Probe, Name, [_, _ | _] = Args) when Name =:= link, tl(Args) =:= [[]];
                                            Name =:= exit, tl(tl(Args)) =:= [[]] ->
    %% From OTP 28 these take options.
    erlang:function_exported(erlang, Name, length(Args)) orelse error(undef),
    effect(Probe, Name, lists:droplast(Args));
effect(Probe, process_flag, [sensitive, On] = Args) when is_boolean(On) ->
    %% Not made, as it would hide the process's exit and its messages' tokens.
    conclude(note_op(Probe, process_flag, loose, none, Args, {ok, false}));
effect(Probe, process_flag, [max_heap_size, _] = Args) ->
    _ = expose(self()),
    Outcome = attempt(Probe, erlang, process_flag, Args),
    conclude(note_op(Probe, process_flag, loose, none, Args, Outcome));
effect(_Probe, monitor, Args) ->
    Watched = before_monitor(Args),
    after_monitor(Watched, apply(erlang, monitor, Args));
effect(Probe, demonitor, [Ref]) ->
    effect(Probe, demonitor, [Ref, []]);
effect(Probe, demonitor, [Ref, Options]) when is_reference(Ref) ->
    stop_watching(Probe, Ref, Options);
effect(Probe, is_process_alive, [Pid]) ->
    Outcome = attempt(Probe, erlang, is_process_alive, [Pid]),
    conclude(note_op(Probe, is_process_alive, mode_for(Pid), seen_if(Outcome =:= {ok, true}, Pid),
                     [Pid], Outcome));
effect(Probe, process_info, [Pid | _] = Args) ->
    conclude(inspect(Probe, Pid, Args, attempt(Probe, erlang, process_info, Args)));
effect(Probe, Start, [Time, To, Message | Options]) when Start =:= send_after;
                                                         Start =:= start_timer ->
    start_timer(Probe, Start, Time, To, Message, Options);
effect(Probe, Ask, [Timer]) when Ask =:= cancel_timer; Ask =:= read_timer ->
    ask_timer(Probe, Ask, Timer, []);
effect(Probe, Ask, [Timer, Options]) when Ask =:= cancel_timer; Ask =:= read_timer ->
    _ = is_list(Options) orelse error(badarg, [Timer, Options]),
    ask_timer(Probe, Ask, Timer, Options);
effect(_Probe, Indirect, [_, _, _] = Args) when Indirect =:= apply; Indirect =:= make_fun ->
    apply(unsend_probe, Indirect, Args);
effect(_Probe, hibernate, [M, F, Args] = Call) when is_atom(M), is_atom(F), length(Args) >= 0 ->
    erlang:hibernate(unsend_probe, apply, Call);
effect(Probe, halt, Args) ->
    note(Probe, {halt, hd(Args ++ [0])}),
    unsend_recorder ! halted,
    receive after infinity -> ok end;
effect(Probe, suspend_process, Args) ->
    %% Suspended with the lock, a process would hold up all others.
    unsend_probe:lock(Probe),
    try unsend_outside:outside(erlang, suspend_process, Args) after unsend_probe:unlock(Probe) end;
effect(_Probe, make_ref, []) ->
    Ref = make_ref(),
    unsend_probe:made(Ref),
    Ref;
effect(Probe, Describe, [Fun | Item]) when Describe =:= fun_info; Describe =:= fun_info_mfa ->
    conclude(attempt(Probe, erlang, Describe, [unsend_funs:original(Fun) | Item]));
effect(_Probe, get, []) ->
    %% Erlang leaves the order of the dictionary open, and this is Unsend's.
    lists:keysort(1, hide_keys(get()));
effect(_Probe, get_keys, Args) ->
    lists:sort(apply(erlang, get_keys, Args) -- ?KEYS);
effect(Probe, erase, []) ->
    [{Key, erase(Key)} || {Key, _} <- effect(Probe, get, [])];
effect(Probe, Name, Args) ->
    Mode = if Name =:= alias; Name =:= unalias -> exact; true -> loose end,
    conclude(note_op(Probe, Name, Mode, none, Args, attempt(Probe, erlang, Name, Args))).

-spec note_op(probe(), atom(), mode(), term(), list() | unsend_digest:digest(), Outcome) -> Outcome.
note_op(Probe, Name, Mode, Seen, Args, Outcome) ->
    note(Probe, {op, Name, Mode, false, Seen, Args, Outcome}),
    Outcome.

-spec seen_if(boolean(), term()) -> term().
seen_if(true, Pid) -> Pid;
seen_if(false, _Pid) -> none.

%% Spawning

-spec start(probe(), list(), list(), {atom(), list()}) -> term().
start(Probe, [Node | What], Options, Call) when Node =:= node(), length(What) rem 2 =:= 1 ->
    start(Probe, What, Options, Call);
start(Probe, [Fun], Options, Call) when is_function(Fun) ->
    start_recorded(Probe, {erlang, apply, [Fun, []]}, Options, digest([Fun], Options, Call));
start(Probe, [M, F, Args], Options, Call) when is_atom(M), is_atom(F), length(Args) >= 0 ->
    start_recorded(Probe, {M, F, Args}, Options, digest([M, F, Args], Options, Call));
start(Probe, _What, _Options, {Function, Args}) ->
    conclude(attempt(Probe, erlang, Function, Args)).

%% Of the arguments after the node.
-spec digest(list(), term(), {atom(), list()}) -> unsend_digest:digest().
digest([unsend_mirrors | Rest], Options, Call) -> digest([unsend_spawn | Rest], Options, Call);
digest(What, Options, {spawn_opt, _}) -> unsend_digest:term(What ++ [Options]);
digest(What, _Options, _Call) -> unsend_digest:term(What).

-spec initial_call(call()) -> mfa().
initial_call({unsend_mirrors, after_reply, [Call]}) -> initial_call(Call);
initial_call({M, F, Args}) -> {M, F, length(Args)}.

-spec start_recorded(probe(), call(), list(), unsend_digest:digest()) -> term().
start_recorded(Probe, Call, Options, Digest) ->
    InitialCall = initial_call(Call),
    unsend_probe:give_way(),
    Result = spawn_opt(?MODULE, run, [Probe, Call], real_options(Options)),
    Child = case Result of {Pid, _Monitor} -> Pid; Pid -> Pid end,
    _ = unsend_probe:know(Child, InitialCall),
    _ = lists:keymember(max_heap_size, 1, Options) andalso expose(Child),
    _ = element(1, InitialCall) =:= proc_lib andalso note_about(Child, {behaviour}),
    note(Probe, {spawn, Child, Result, Digest}),
    Result.

%% What each child starts with.
-spec run(probe(), call()) -> term().
run(Parent, Call) ->
    unsend_probe:enter(Parent, initial_call(Call)),
    _ = unsend_tracers:await_flags(),
    case Call of
        {erlang, apply, [Fun, []]} -> Fun();
        {M, F, Args} -> unsend_probe:apply(M, F, Args)
    end.

%% See the timer server in unsend_instrument. What is no list is left for the BIF to refuse.
-spec real_options(term()) -> term().
real_options(Options) when length(Options) >= 0 -> lists:delete(unsend_system, Options);
real_options(Other) -> Other.

%% Names

-spec use_name(probe(), atom(), list()) -> unsend_probe:outcome().
use_name(Probe, Function, Args) ->
    Before = [whereis(Name) || Name <- lists:sublist(Args, 1), is_atom(Name)],
    Outcome = attempt(Probe, erlang, Function, Args),
    Seen = case {Function, Args, Outcome} of
               {register, [_, Pid], {ok, _}} -> Pid;
               {whereis, _, {ok, Pid}} -> Pid;
               {unregister, _, {error, _, _}} -> none;
               _ -> hd(Before ++ [none])
           end,
    Mode = case Function of registered -> loose; _ -> mode_for(Seen) end,
    note(Probe, {op, Function, Mode, true, Seen, Args, Outcome}),
    Outcome.

%% Monitors

%% These two go around a call of erlang:monitor that stays in place, so that the compiler still
%% lets a receive of its reference skip older messages.
-spec before_monitor(list()) -> {probe(), boolean(), term(), list()} | unrecorded.
before_monitor([Type, Item | _] = Args) ->
    case {get(?PROBE), Item} of
        {#probe{} = Probe, {Name, Node}} when is_atom(Name), Node =:= node() ->
            before_named_monitor(Probe, Type, Name, Args);
        {#probe{} = Probe, Name} when is_atom(Name) ->
            before_named_monitor(Probe, Type, Name, Args);
        {#probe{} = Probe, _} ->
            begin_event(Probe),
            {Probe, false, Item, Args};
        _ ->
            unrecorded
    end.

-spec before_named_monitor(probe(), term(), atom(), list()) -> {probe(), boolean(), term(), list()}.
before_named_monitor(Probe, process, Name, [_, _ | Options] = Args) ->
    %% Wrong options must raise now, and not with the lock held.
    _ = [demonitor(monitor(process, self(), Given)) || Given <- Options],
    begin_event(Probe),
    unsend_probe:lock(Probe),
    {Probe, true, whereis(Name), Args};
before_named_monitor(Probe, _Type, Name, Args) ->
    {Probe, false, Name, Args}.

-spec after_monitor({probe(), boolean(), term(), list()} | unrecorded, reference()) -> reference().
after_monitor({Probe, Locked, Seen, Args}, Ref) ->
    Digest = unsend_digest:term(Args),
    case Locked andalso Seen =:= undefined orelse is_pid(Seen) andalso is_known(Seen) of
        true -> note(Probe, {op, monitor, exact, Locked, Seen, Digest, {ok, Ref}});
        false -> note(Probe, {op, monitor, input, Locked, none, Args, {ok, Ref}})
    end,
    _ = Locked andalso unsend_probe:unlock(Probe),
    Ref;
after_monitor(unrecorded, Ref) ->
    Ref.

-spec stop_watching(probe(), reference(), list()) -> boolean().
stop_watching(Probe, Ref, Options) ->
    _ = is_list(Options) andalso Options -- [flush, flush, info, info] =:= []
        orelse error(badarg, [Ref, Options]),
    Digest = unsend_digest:term([Ref]),
    Removed = demonitor(Ref, [info]),
    _ = note_op(Probe, demonitor, exact, Ref, Digest, {ok, Removed}),
    _ = not Removed andalso lists:member(flush, Options) andalso
        receive
            {_, Ref, _, _, _} = Down -> unsend_probe:received(Down)
        after 0 -> unsend_probe:timed_out()
        end,
    Removed orelse not lists:member(info, Options).

%% Looking at a process

-spec inspect(probe(), term(), list(), unsend_probe:outcome()) -> unsend_probe:outcome().
inspect(Probe, Pid, Args, {ok, Info}) when Info =/= undefined ->
    Mode = case mode_for(Pid) of exact -> loose; input -> input end,
    note_op(Probe, process_info, Mode, Pid, Args, {ok, hide(Pid, Info)});
inspect(Probe, Pid, Args, Outcome) ->
    note_op(Probe, process_info, mode_for(Pid), none, Args, Outcome).

-spec hide(pid(), term()) -> term().
hide(Pid, Items) when is_list(Items) ->
    [hide(Pid, Item) || Item <- Items];
hide(_Pid, {dictionary, Pairs}) ->
    {dictionary, hide_keys(Pairs)};
hide(_Pid, {current_stacktrace, Stack}) ->
    {current_stacktrace, [Frame || Frame <- Stack, not unsend_probe:is_ours(Frame)]};
hide(Pid, {Key, Where} = Item) when Key =:= current_function, is_tuple(Where);
                                    Key =:= current_location, is_tuple(Where) ->
    case unsend_probe:is_ours(Where) andalso hide(Pid, process_info(Pid, current_stacktrace)) of
        {_, [Frame | _]} when Key =:= current_location -> {Key, Frame};
        {_, [{M, F, Arity, _} | _]} -> {Key, {M, F, Arity}};
        _ -> Item
    end;
hide(Pid, {initial_call, _} = Item) ->
    hd([{initial_call, Call} || {_, _, Call} <- ets:lookup(?KNOWN, Pid)] ++ [Item]);
hide(_Pid, Item) ->
    Item.

-spec hide_keys([{term(), term()}]) -> [{term(), term()}].
hide_keys(Pairs) ->
    [Pair || {Key, _} = Pair <- Pairs, not lists:member(Key, ?KEYS)].

%% Timers

-spec start_timer(probe(), atom(), term(), term(), term(), [list()]) -> reference().
start_timer(Probe, Start, Time, To, Message, Options) ->
    Timer = apply(erlang, Start, [Time, To, Message | Options]),
    Delay = case proplists:get_bool(abs, lists:reverse(lists:append(Options))) of
                true ->
                    Now = unsend_outside:outside(erlang, monotonic_time, []),
                    max(0, Time - erlang:convert_time_unit(Now, native, millisecond));
                false ->
                    Time
            end,
    Args = [Delay, To, Message, Start =:= start_timer],
    conclude(note_op(Probe, start_timer, mode_for(To), none, Args, {ok, Timer})).

-spec ask_timer(probe(), atom(), term(), list()) -> term().
ask_timer(Probe, Ask, Timer, Options) ->
    Known = [{Name, On} || Name <- [async | [info || Ask =:= cancel_timer]], On <- [true, false]],
    _ = lists:all(fun(Option) -> lists:member(Option, Known) end, Options)
        orelse error(badarg, [Timer, Options]),
    Left = erlang:Ask(Timer),
    Mode = case Left of false -> exact; _ -> loose end,
    _ = note_op(Probe, Ask, Mode, none, [Timer], {ok, Left}),
    case {lists:member({info, false}, Options), lists:member({async, true}, Options)} of
        {true, _} -> ok;
        {false, true} -> _ = unsend_probe:send(self(), {Ask, Timer, Left}), ok;
        {false, false} -> Left
    end.
