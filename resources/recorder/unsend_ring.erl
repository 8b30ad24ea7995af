%% The notes of sends, receives and timeouts, one word each, on their way to the collector. A word
%% in shared memory costs a fraction of a message, and outlives a process that is killed.
%%
%% The BEAM's monotonic integers number the slots, so they order these notes with all others. An
%% empty slot holds the first number of the lap that may fill it. The collector takes each slot
%% once, filled or not, and leaves it to the next lap; whoever comes late takes another number.
-module(unsend_ring).

-export([new/1, add/4, slot/2, take/3]).
-export_type([ring/0, slot/0]).

-include("unsend_probe.hrl").

-define(SIZE, (1 bsl 17)).
-define(INDEX(Slot), ((Slot) band (?SIZE - 1) + 1)).
-define(WORD(Kind, Number, Value), ((Number bsl 35) bor (Value bsl 3) bor Kind)).
-define(EMPTY(Slot), ((Slot) band -?SIZE)).

-record(ring, {words :: atomics:atomics_ref(), first :: integer(), collector :: pid()}).

-opaque ring() :: #ring{}.
-type slot() :: non_neg_integer().

-spec new(pid()) -> ring().
new(Collector) ->
    #ring{words = atomics:new(?SIZE, [{signed, false}]), first = ?STAMP, collector = Collector}.

-spec slot(ring(), integer()) -> integer().
slot(#ring{first = First}, Stamp) ->
    Stamp - First.

-spec add(ring(), 1..7, non_neg_integer(), 0..16#ffffffff) -> slot().
add(#ring{words = Words, first = First} = Ring, Kind, Number, Value) ->
    Slot = ?STAMP - First,
    case atomics:compare_exchange(Words, ?INDEX(Slot), ?EMPTY(Slot), ?WORD(Kind, Number, Value)) of
        ok ->
            Slot;
        Found ->
            Ring#ring.collector ! wake,
            IsLate = Found =:= ?EMPTY(Slot) + ?SIZE,
            _ = IsLate orelse unsend_probe:pause(),
            add(Ring, Kind, Number, Value)
    end.

%% The words of the slots from First to Last, and how many of them are notes.
-spec take(ring(), slot(), slot()) -> {binary(), non_neg_integer()}.
take(#ring{words = Words}, First, Last) ->
    take(Words, First, Last, <<>>, 0).

-spec take(atomics:atomics_ref(), slot(), slot(), binary(), non_neg_integer()) ->
          {binary(), non_neg_integer()}.
take(Words, Slot, Last, Taken, Count) when Slot =< Last ->
    Word = atomics:exchange(Words, ?INDEX(Slot), ?EMPTY(Slot) + ?SIZE),
    take(Words, Slot + 1, Last, <<Taken/binary, Word:64>>,
         if Word band 7 =:= 0 -> Count; true -> Count + 1 end);
take(_Words, _Slot, _Last, Taken, Count) ->
    {Taken, Count}.
