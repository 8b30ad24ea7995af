%% What a recorded process keeps in its dictionary. unsend_effects hides these keys from it.

%% A #probe{}; during a call that is not recorded, {Module, Function, Arity}. It is absent in
%% any other process.
-define(PROBE, '$unsend').
%% What it has lately found in ?KNOWN, as a map.
-define(RECALLED, '$unsend_recalled').
%% Its reductions when it last gave way.
-define(SLICE, '$unsend_slice').
%% `timed' in a receive that will time out, and `delayed' in a delay of ours.
-define(WAITING, '$unsend_waiting').
%% The large binaries that it has hashed lately; see unsend_digest.
-define(BINARIES, '$unsend_binaries').
%% In the process that started an application, between its callbacks: their module and the probe.
-define(ADOPTED, '$unsend_adopted').

-define(KEYS, [?PROBE, ?RECALLED, ?SLICE, ?WAITING, ?BINARIES]).

%% The table of what is recorded: {Pid, Number, InitialCall}, {{Module, Identity}, true} for shared
%% memory, and {Module, Kind} for code, none of which change; and the probes of those that start
%% applications.
-define(KNOWN, unsend_known).

%% Guards for what replay makes in its own way, as in us-opaque.h.
-define(IS_FRAME(T), (tuple_size(T) =:= 4 andalso is_atom(element(1, T))
                      andalso is_atom(element(2, T)) andalso is_list(element(4, T)))).
-define(IS_PAIR(T, Key), (tuple_size(T) =:= 2 andalso element(1, T) =:= Key)).
-define(IS_LOCATED_FRAME(T),
        (?IS_FRAME(T) andalso (?IS_PAIR(hd(element(4, T)), error_info)
                               orelse ?IS_PAIR(hd(element(4, T)), file)
                                      andalso ?IS_PAIR(hd(tl(element(4, T))), line)))).
-define(IS_COMPILED_PATTERN(T),
        (tuple_size(T) =:= 5 andalso element(1, T) =:= re_pattern
         orelse (?IS_PAIR(T, bm) orelse ?IS_PAIR(T, ac))
                andalso (is_reference(element(2, T))
                         orelse is_binary(element(1, element(2, T)))))).

%% What orders all notes. The BEAM stamps its trace messages with the same.
-define(STAMP, erlang:unique_integer([monotonic])).

%% What the BEAM tells the collector of each recorded process.
-define(OWN_FLAGS, [procs, set_on_spawn, strict_monotonic_timestamp]).

%% The kinds of the notes in unsend_ring, as in us-trace-reader.h. Kind 0 is an empty slot.
-define(SEND, 1).
-define(TAKE, 2).
-define(TIMEOUT, 3).
-define(BY_NAME, 4).

-record(probe, {trace :: pid(),
                ring :: unsend_ring:ring(),
                lock :: atomics:atomics_ref(),
                number = 0 :: non_neg_integer(),
                delays = false :: boolean()}).
