%% The primitives that Unsend's own modules are built on. The engine implements each of them, so
%% this file only says what they take and give.
-module(unsend).

-export([write/3, set_encoding/2, read_line/0, spawn/5, demonitor/1, halt/1]).
-export([start_node/4, stop_node/1, report_stop/1, name_first_node/1, node_options/0]).
-export([nodes/1, is_running/1, connect_node/1, monitor_node/2, monitor_nodes/3, first_node/0]).
-export([set_cookie/2]).
-export([connect_node/2, disconnect/2, partition/2, heal/2, fail_next_write/1]).
-export([log_crashes/0, system_logger/0, set_system_logger/1]).
-export([unique_integer/0, monotonic_time/0, start_timer/4, cancel_timer/1, read_timer/1]).
-export([unique_integer/1, random/1, is_recorded/0]).
-export([lib_dir/1, plain_arguments/0, architecture/0]).
-export([command/1, otp_root/0, user_files/0, application/1, refuse/2]).
-export([find_module/1, module_forms/1, loaded_file/1, load_code/5, finish_load/2, delete_code/1]).
-export([has_old_code/1, old_code_suspects/1, runs_old_code/2, purge_code/1, reroute/1]).
-export([config/0, test/1]).
-export([code_setting/1, swap_code_setting/3]).

-compile(no_auto_import).

%% One output event, unless standard_io stands for a group leader other than the console. Text is in
%% UTF-8. The device has FirstEncoding until set_encoding/2 is called.
-spec write(standard_io | standard_error | user, binary(), latin1 | unicode) ->
          ok | {forward, pid() | atom()} | {error, put_chars}.
write(_Device, _Text, _FirstEncoding) -> erlang:nif_error(undefined).

-spec set_encoding(standard_error | user, latin1 | unicode) -> ok.
set_encoding(_Device, _Encoding) -> erlang:nif_error(undefined).

%% Asks the user.
-spec read_line() -> binary() | eof.
read_line() -> erlang:nif_error(undefined).

-spec spawn(node(), module(), atom(), list(), list()) -> pid() | {pid(), reference()}.
spawn(_Node, _Module, _Function, _Args, _Options) -> erlang:nif_error(undefined).

%% Whether the monitor was still there.
-spec demonitor(reference()) -> boolean().
demonitor(_Monitor) -> erlang:nif_error(undefined).

%% On any node but the first, it is stop_node/1 of that node.
-spec halt(term()) -> boolean().
halt(_Status) -> erlang:nif_error(undefined).

%% Positive, and greater each time.
-spec unique_integer() -> pos_integer().
unique_integer() -> erlang:nif_error(undefined).

%% Nanoseconds since the start of the run.
-spec monotonic_time() -> non_neg_integer().
monotonic_time() -> erlang:nif_error(undefined).

%% With Wrap, the message is {timeout, Timer, Message}.
-spec start_timer(non_neg_integer(), pid() | atom(), term(), boolean()) -> reference().
start_timer(_Ms, _To, _Message, _Wrap) -> erlang:nif_error(undefined).

-spec cancel_timer(reference()) -> non_neg_integer() | false.
cancel_timer(_Timer) -> erlang:nif_error(undefined).

%% One that is meant to be compared with those of other processes.
-spec unique_integer(monotonic) -> pos_integer().
unique_integer(_Order) -> erlang:nif_error(undefined).

%% From 1 to N; from 0.0 up to 1.0; or a large integer.
-spec random(N :: pos_integer() | float | seed) -> number().
random(_Range) -> erlang:nif_error(undefined).

%% Whether the run follows a recording.
-spec is_recorded() -> boolean().
is_recorded() -> erlang:nif_error(undefined).

-spec read_timer(reference()) -> non_neg_integer() | false.
read_timer(_Timer) -> erlang:nif_error(undefined).

%% False if it runs already. us-nodes.h has the manners. Options are for node_options/0.
-spec start_node(node(), sociable | aloof | hidden, Connect :: boolean(), term()) -> boolean().
start_node(_Node, _Manner, _Connect, _Options) -> erlang:nif_error(undefined).

%% Ends its processes, but the caller. After true, report_stop/1 must follow.
-spec stop_node(node()) -> boolean().
stop_node(_Node) -> erlang:nif_error(undefined).

%% Tells the other nodes, and ends the caller if it is on that one.
-spec report_stop(node()) -> true.
report_stop(_Node) -> erlang:nif_error(undefined).

%% Each gives the slaves that have lost their master. False if the two were not connected.
-spec disconnect(Own :: node(), term()) -> [node()] | false.
disconnect(_Own, _Other) -> erlang:nif_error(undefined).

-spec partition(node(), node() | all) -> {Others :: [node()], Slaves :: [node()]}.
partition(_Node, _Other) -> erlang:nif_error(undefined).

%% With [], the caller's node uses its own for that one.
-spec set_cookie(node(), atom() | []) -> true.
set_cookie(_Node, _Cookie) -> erlang:nif_error(undefined).

-spec heal(node(), node() | all) -> ok.
heal(_Node, _Other) -> erlang:nif_error(undefined).

-spec fail_next_write(node()) -> ok.
fail_next_write(_Node) -> erlang:nif_error(undefined).

%% From now on any use of that name stops the run. False if another node has it.
-spec name_first_node(node()) -> boolean().
name_first_node(_Name) -> erlang:nif_error(undefined).

%% What the caller's node was started with; on the first, none.
-spec node_options() -> term().
node_options() -> erlang:nif_error(undefined).

%% Those that the caller's is connected to.
-spec nodes(visible | hidden | connected) -> [node()].
nodes(_Type) -> erlang:nif_error(undefined).

%% False also if a partition is in the way.
-spec is_running(node()) -> boolean().
is_running(_Node) -> erlang:nif_error(undefined).

%% False if it does not run.
-spec connect_node(node()) -> true | noconnection.
connect_node(_Node) -> erlang:nif_error(undefined).

-spec connect_node(node(), hidden) -> true | noconnection.
connect_node(_Node, _Type) -> erlang:nif_error(undefined).

-spec monitor_node(node(), boolean()) -> true.
monitor_node(_Node, _Subscribe) -> erlang:nif_error(undefined).

%% Subscribes to {nodeup, Node} and {nodedown, Node}, plain or with a third element: one for each
%% UsNodeNews of us-nodes.h.
-spec monitor_nodes(boolean(), plain | tuple(), visible | hidden) -> ok.
monitor_nodes(_Subscribe, _Info, _Type) -> erlang:nif_error(undefined).

%% From now on, on every node, the default system logger is told of crashes.
-spec log_crashes() -> true.
log_crashes() -> erlang:nif_error(undefined).

%% Who is told when a process of the caller's node crashes.
-spec system_logger() -> pid() | undefined | default.
system_logger() -> erlang:nif_error(undefined).

-spec set_system_logger(pid() | undefined) -> ok.
set_system_logger(_Logger) -> erlang:nif_error(undefined).

%% The node of the entry call.
-spec first_node() -> node().
first_node() -> erlang:nif_error(undefined).

%% What the user has answered for a command of the operating system.
-spec command(binary()) -> {Status :: byte(), Output :: binary()} | none.
command(_Text) -> erlang:nif_error(undefined).

-spec otp_root() -> string().
otp_root() -> erlang:nif_error(undefined).

%% The sources of the user's modules, loaded or not.
-spec user_files() -> [string()].
user_files() -> erlang:nif_error(undefined).

%% The folder of an application.
-spec lib_dir(string()) -> string() | {error, bad_name}.
lib_dir(_Name) -> erlang:nif_error(undefined).

%% The path of the escript, if the program is one.
-spec plain_arguments() -> [string()].
plain_arguments() -> erlang:nif_error(undefined).

%% What the installed OTP was built for.
-spec architecture() -> string().
architecture() -> erlang:nif_error(undefined).

%% What the application's .app file would hold after a build.
-spec application(atom()) -> {ok, tuple()} | {error, enoent | string()}.
application(_Name) -> erlang:nif_error(undefined).

%% A module's original is what Unsend's loader finds for its name, as a source or a .beam file.
-spec find_module(module()) -> {user | library, string()} | error.
find_module(_Module) -> erlang:nif_error(undefined).

-spec module_forms(module()) -> [erl_parse:abstract_form()] | binary() | error.
module_forms(_Module) -> erlang:nif_error(undefined).

%% The file that load_code/5 was given for its current code.
-spec loaded_file(module()) -> false | original | term().
loaded_file(_Module) -> erlang:nif_error(undefined).

%% With ensure, a loaded module stays as it is; check loads nothing. A module with an on_load is
%% loaded only by a runner, which then calls that fun and finish_load/2. Meanwhile others must wait.
-spec load_code(module(), original | binary(), File :: term(), How :: atom(),
                IsRunner :: boolean()) ->
          ok | on_load | {run, fun(() -> term())} | {wait, pid()}
          | {error, nofile | badfile | not_purged}.
load_code(_Module, _Code, _File, _How, _IsRunner) -> erlang:nif_error(undefined).

-spec finish_load(module(), Succeeded :: boolean()) -> ok.
finish_load(_Module, _Succeeded) -> erlang:nif_error(undefined).

-spec delete_code(module()) -> true | undefined | not_purged.
delete_code(_Module) -> erlang:nif_error(undefined).

-spec has_old_code(module()) -> boolean().
has_old_code(_Module) -> erlang:nif_error(undefined).

%% No other process runs the module's old code.
-spec old_code_suspects(module()) -> [pid()].
old_code_suspects(_Module) -> erlang:nif_error(undefined).

-spec runs_old_code(pid(), module()) -> boolean().
runs_old_code(_Pid, _Module) -> erlang:nif_error(undefined).

%% Whether there was old code. It kills no process.
-spec purge_code(module()) -> boolean().
purge_code(_Module) -> erlang:nif_error(undefined).

%% From now on a call that finds the module not loaded goes to unsend_code_loader.
-spec reroute(module()) -> ok.
reroute(_Module) -> erlang:nif_error(undefined).

%% It is undefined at first.
-spec code_setting(term()) -> term().
code_setting(_Key) -> erlang:nif_error(undefined).

%% False, and no change, if the setting is not the expected one.
-spec swap_code_setting(term(), Expected :: term(), term()) -> boolean().
swap_code_setting(_Key, _Expected, _Value) -> erlang:nif_error(undefined).

%% What the program's sys.config files say, in the order of their reading.
-spec config() -> [{atom(), [{atom(), term()}]}].
config() -> erlang:nif_error(undefined).

-spec test(unsend_test:report()) -> ok.
test(_Report) -> erlang:nif_error(undefined).

%% Stops the run with a message that names what was asked for.
-spec refuse(files | network | ports | native | code | tracing | runtime, unicode:chardata()) ->
          no_return().
refuse(_Limit, _What) -> erlang:nif_error(undefined).
