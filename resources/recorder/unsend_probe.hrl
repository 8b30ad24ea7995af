%% What a recorded process keeps in its dictionary. unsend_effects hides these keys from it.

%% A #probe{}; during a call that is not recorded, {Module, Function, Arity}. It is absent in
%% any other process.
-define(PROBE, '$unsend').
%% How many messages it has sent.
-define(SENT, '$unsend_sent').
%% Its reductions when it last gave way.
-define(SLICE, '$unsend_slice').
%% `timed' in a receive that will time out, and `delayed' in a delay of ours.
-define(WAITING, '$unsend_waiting').

-define(KEYS, [?PROBE, ?SENT, ?SLICE, ?WAITING]).

%% The table of what is recorded: {Pid, Number, InitialCall}, {{Module, Identity}} for shared
%% memory, {Module, Kind} for code; the lock; and the probes of those that start applications.
-define(KNOWN, unsend_known).

-record(probe, {trace :: pid(),
                number :: non_neg_integer(),
                delays :: boolean()}).
