%% Collects the notes of all processes and writes them to the trace, in the order of their stamps.
%% Those of one word come through unsend_ring, and all others as messages.
%%
%% us-trace-reader.c reads the trace. It is made of batches. Each has four numbers of 64 bits: the
%% time, its first slot, and the sizes of its two parts. Those are a list of {Place, Number, Entry}
%% in the external format, and the words of its slots. An entry comes before the word at its place.
-module(unsend_trace).

-export([start/1, note/2, follow/2, survey/0, close/1, request/1]).

-include("unsend_probe.hrl").

-define(PAUSE_MS, 1).

%% The number of the process that it is about, and the entry; or who asks, and for what. The
%% collector asks itself to pass on each trace message.
-type item() :: {Stamp :: integer(), non_neg_integer() | pid(), term()}.

-record(trace, {file :: file:io_device(),
                probe :: unsend_probe:probe(),
                pacer :: pid(),
                started :: integer(),
                next = 0 :: unsend_ring:slot(),
                size = 0 :: non_neg_integer(),
                written = 0 :: non_neg_integer(),
                tracers = #{} :: unsend_tracers:tracers(),
                timers = [] :: [reference()],
                reaches_out = false :: boolean()}).

%% Returns the probe of a process that has no number yet.
-spec start(file:filename()) -> unsend_probe:probe().
start(Path) ->
    Pid = spawn_opt(fun() -> receive #probe{} = Probe -> open(Path, Probe) end end,
                    [link, {priority, max}, {min_heap_size, 100000}]),
    register(?MODULE, Pid),
    Pid ! #probe{trace = Pid, ring = unsend_ring:new(Pid), lock = atomics:new(1, [])}.

-spec note(non_neg_integer(), tuple()) -> ok.
note(Number, Entry) ->
    ?MODULE ! {?STAMP, Number, Entry},
    ok.

%% Has the BEAM tell of the links and the exits of a process and its descendants.
-spec follow(unsend_probe:probe(), pid()) -> 1.
follow(#probe{trace = Trace}, Pid) ->
    1 = erlang:trace(Pid, true, [{tracer, Trace} | ?OWN_FLAGS]).

%% How much has been noted; and whether a timer or an outside process may yet send something.
-spec survey() -> {non_neg_integer(), boolean()}.
survey() ->
    ask(survey).

-spec close(tuple()) -> ok.
close(LastEntry) ->
    ok = request(flush),
    note(0, LastEntry),
    ask(close).

%% As ask/1, but also after all that the BEAM has traced. The caller may be traced itself.
-spec request(flush | tuple()) -> term().
request(Request) ->
    ask({delivered, Request}).

%% It is answered after all that was noted before.
-spec ask(survey | close | tuple()) -> term().
ask(Request) ->
    ?MODULE ! {?STAMP, self(), Request},
    receive {?MODULE, Reply} -> Reply end.

-spec open(file:filename(), unsend_probe:probe()) -> no_return().
open(Path, Probe) ->
    {ok, File} = file:open(Path, [write, raw, binary, {delayed_write, 1 bsl 20, 100}]),
    Collector = self(),
    Pacer = spawn_opt(fun() -> pace(Collector) end, [link, {priority, max}]),
    collect([], #trace{file = File, probe = Probe, pacer = Pacer,
                       started = erlang:monotonic_time()}).

%% The ring is read first, so a message that a process sent before one of these words is here too.
%% It is read one slot too far: the next word then finds its slot gone, and wakes the collector.
-spec collect([item()], #trace{}) -> no_return().
collect(Held, #trace{probe = #probe{ring = Ring}, next = First, size = Size} = Trace) ->
    Horizon = ?STAMP + 1,
    Last = unsend_ring:slot(Ring, Horizon),
    {Words, Count} = unsend_ring:take(Ring, First, Last),
    self() ! gathered,
    Items = lists:keysort(1, lists:reverse(gather(lists:reverse(Held)))),
    {Due, Later} = lists:splitwith(fun({Stamp, _, _}) -> Stamp =< Horizon end, Items),
    Next = write(Words, Due, Trace#trace{size = Size + Count}),
    case Count > 0 orelse Items =/= [] of
        true ->
            Trace#trace.pacer ! pause,
            receive resumed -> collect(Later, Next#trace{next = Last + 1}) end;
        false ->
            receive Message -> collect(read(Message, []), Next#trace{next = Last + 1}) end
    end.

%% Waking the collector costs a sender more than the note does, so notes are left to gather. Only
%% suspending it does that: each one would wake it from a `receive after' that matches nothing.
-spec pace(pid()) -> no_return().
pace(Collector) ->
    receive pause -> erlang:suspend_process(Collector) end,
    receive after ?PAUSE_MS -> Collector ! resumed end,
    erlang:resume_process(Collector),
    pace(Collector).

-spec gather([item()]) -> [item()].
gather(Items) ->
    receive
        gathered -> Items;
        Message -> gather(read(Message, Items))
    end.

-spec read(term(), [item()]) -> [item()].
read({Stamp, _Who, _What} = Item, Items) when is_integer(Stamp) ->
    [Item | Items];
read(Event, Items) when element(1, Event) =:= trace_ts ->
    {_, Stamp} = element(tuple_size(Event), Event),
    [{Stamp, unsend_terms:pid_number(element(2, Event)), Entry}
     || Entry <- to_entries(element(3, Event), element(4, Event))]
        ++ [{Stamp, self(), Event} | Items];
read(wake, Items) ->
    [{?STAMP, self(), wake} | Items];
read(_Other, Items) ->
    Items.

-spec to_entries(atom(), term()) -> [tuple()].
to_entries(exit, Reason) -> [{exit, Reason}];
to_entries(link, Other) -> [{linked, Other, false}];
to_entries(getting_linked, Other) -> [{linked, Other, true}];
to_entries(_Kind, _Detail) -> [].

-spec write(binary(), [item()], #trace{}) -> #trace{}.
write(Words, Items, #trace{file = File, size = Size} = Trace) ->
    {Notes, Requests} = lists:partition(fun({_, Who, _}) -> is_integer(Who) end, Items),
    Next = lists:foldl(fun observe/2, Trace#trace{size = Size + length(Notes)}, Notes),
    _ = Next#trace.size > Trace#trace.written
        andalso (ok = file:write(File, encode(Words, Notes, Trace))),
    lists:foldl(fun answer/2, Next#trace{written = Next#trace.size}, Requests).

%% A note that missed its batch comes first in the next. Nothing that followed from it is earlier.
-spec encode(binary(), [item()], #trace{}) -> iolist().
encode(Words, Notes, #trace{probe = #probe{ring = Ring}, next = First, started = Started}) ->
    Now = erlang:convert_time_unit(erlang:monotonic_time() - Started, native, nanosecond),
    Entries = unsend_terms:encode([{unsend_ring:slot(Ring, Stamp) - First, Number, Entry}
                                   || {Stamp, Number, Entry} <- Notes]),
    [<<Now:64, First:64, (byte_size(Entries)):64, (byte_size(Words)):64>>, Entries, Words].

-spec answer(item(), #trace{}) -> #trace{}.
answer({_, From, survey}, #trace{timers = Timers} = Trace) ->
    Running = lists:dropwhile(fun(Timer) -> erlang:read_timer(Timer) =:= false end, Timers),
    From ! {?MODULE, {Trace#trace.size, Running =/= [] orelse Trace#trace.reaches_out}},
    Trace#trace{timers = Running};
answer({_, From, close}, #trace{file = File}) ->
    From ! {?MODULE, file:close(File)},
    exit(normal);
answer({_, From, {delivered, Request}}, Trace) ->
    Delivered = erlang:trace_delivered(all),
    receive {trace_delivered, all, Delivered} -> self() ! {?STAMP, From, Request} end,
    Trace;
answer({_, From, flush}, Trace) ->
    From ! {?MODULE, ok},
    Trace;
answer({_, From, {unsend_tracers, Request}}, Trace) ->
    {Reply, Tracers} = unsend_tracers:answer(Request, Trace#trace.tracers),
    From ! {?MODULE, Reply},
    Trace#trace{tracers = Tracers};
answer({_, _, wake}, Trace) ->
    Trace;
answer({_, _, Event}, Trace) ->
    Trace#trace{tracers = unsend_tracers:relay(Event, Trace#trace.tracers)}.

-spec observe(item(), #trace{}) -> #trace{}.
observe({_, _, {op, start_timer, _, _, _, _, {ok, Timer}}}, #trace{timers = Timers} = Trace) ->
    Trace#trace{timers = [Timer | Timers]};
observe({_, _, {op, send, input, _, _, [_, Message | _], {ok, _}}}, Trace)
  when not is_tuple(Message); element(1, Message) =/= io_reply ->
    Trace#trace{reaches_out = true};
observe({_, Number, {exit, _}}, #trace{probe = Probe} = Trace) ->
    unsend_probe:unlock(Probe#probe{number = Number}),
    Trace;
observe(_Note, Trace) ->
    Trace.
