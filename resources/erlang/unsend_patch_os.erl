%% The operating system's clocks are the virtual clock too, and its commands are not run.
-module(unsend_patch_os).

-export([do_cmd/2]).
-export([system_time/0, system_time/1, timestamp/0, perf_counter/0, getpid/0]).

-spec do_cmd(term(), term()) -> string().
do_cmd(Command, Options) -> unsend_command:cmd(Command, Options).

-spec system_time() -> integer().
system_time() -> erlang:system_time().

-spec system_time(erlang:time_unit()) -> integer().
system_time(Unit) -> erlang:system_time(Unit).

-spec timestamp() -> erlang:timestamp().
timestamp() -> erlang:timestamp().

-spec perf_counter() -> integer().
perf_counter() -> erlang:monotonic_time().

%% The same on every machine.
-spec getpid() -> string().
getpid() -> "1".
