%% The primitives under statistics, tracing and suspending. The engine implements each of them.
-module(unsend_runtime).

-export([usage/0, count_processes/0, count_made_atoms/0]).
-export([mark/2, swap_mark/4, update_mark/3, update_setting/3]).
-export([send_trace/2, follow_traces/1, watch_calls/2, classify/3]).

-export_type([setting/0]).

-type name() :: '$tracing' | '$suspended' | '$suspending'.
-type mark() :: list() | map(). % [] if there is none

%% How one session traces a process.
-type setting() :: {Session :: term(), Tracer :: pid(), Flags :: #{atom() => true}}.

%% Of the program's processes on this node.
-spec usage() -> #{steps | events | processes => non_neg_integer()}.
usage() -> erlang:nif_error(undefined).

-spec count_processes() -> non_neg_integer().
count_processes() -> erlang:nif_error(undefined).

-spec count_made_atoms() -> non_neg_integer().
count_made_atoms() -> erlang:nif_error(undefined).

%% A process that has a '$suspended' mark does not move. Its '$tracing' mark is its settings; new
%% stands for the processes to come.
-spec mark(pid() | new, name()) -> mark() | gone.
mark(_Pid, _Name) -> erlang:nif_error(undefined).

%% False, and no change, if the mark is not the expected one.
-spec swap_mark(pid() | new, name(), Expected :: mark(), mark()) -> boolean().
swap_mark(_Pid, _Name, _Expected, _Value) -> erlang:nif_error(undefined).

%% Returns the mark as it was.
-spec update_mark(pid() | new, name(), fun((mark()) -> mark())) -> mark() | gone.
update_mark(Pid, Name, Change) ->
    case mark(Pid, Name) of
        gone ->
            gone;
        Old ->
            New = Change(Old),
            case New =:= Old orelse swap_mark(Pid, Name, Old, New) of
                true -> Old;
                false -> update_mark(Pid, Name, Change)
            end
    end.

%% The same for a setting of the node.
-spec update_setting(term(), Value, fun((Value) -> Value)) -> Value.
update_setting(Key, Default, Change) ->
    Stored = unsend:code_setting(Key),
    Old = if Stored =:= undefined -> Default; true -> Stored end,
    New = Change(Old),
    case New =:= Old orelse unsend:swap_code_setting(Key, Stored, New) of
        true -> Old;
        false -> update_setting(Key, Default, Change)
    end.

%% The message is {trace, self(), Item, ...}.
-spec send_trace(setting(), Items :: list()) -> ok.
send_trace(_Setting, _Items) -> erlang:nif_error(undefined).

%% The caller gets the message once all trace messages so far have arrived.
-spec follow_traces(term()) -> ok.
follow_traces(_Message) -> erlang:nif_error(undefined).

%% From now on a call of the module is an event, and is compared with the trace patterns.
-spec watch_calls(module(), IsLocal :: boolean()) -> ok.
watch_calls(_Module, _IsLocal) -> erlang:nif_error(undefined).

%% How Unsend has the function: in Erlang, or in C and then as an event or not.
-spec classify(module(), atom(), arity()) -> erlang | event | pure.
classify(_Module, _Name, _Arity) -> erlang:nif_error(undefined).
