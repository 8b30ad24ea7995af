%% What suites call, for Unsend's own runner. All logs go to the console.
-module(unsend_patch_ct).

-export([log/1, log/2, log/3, log/4, log/5, print/1, print/2, print/3, print/4, print/5]).
-export([pal/1, pal/2, pal/3, pal/4, pal/5, comment/1, comment/2, sleep/1, timetrap/1]).
-export([get_config/1, get_config/2, get_config/3, require/1, require/2]).
-export([get_verbosity/1, set_verbosity/2, get_progname/0, reload_config/1]).
-export([notify/2, sync_notify/2, capture_start/0, capture_stop/0, capture_get/1, run_test/1]).

-spec log(term()) -> ok.
log(A) -> write([A]).

-spec log(term(), term()) -> ok.
log(A, B) -> write([A, B]).

-spec log(term(), term(), term()) -> ok.
log(A, B, C) -> write([A, B, C]).

-spec log(term(), term(), term(), term()) -> ok.
log(A, B, C, D) -> write([A, B, C, D]).

-spec log(term(), term(), term(), term(), term()) -> ok.
log(A, B, C, D, E) -> write([A, B, C, D, E]).

-spec print(term()) -> ok.
print(A) -> write([A]).

-spec print(term(), term()) -> ok.
print(A, B) -> write([A, B]).

-spec print(term(), term(), term()) -> ok.
print(A, B, C) -> write([A, B, C]).

-spec print(term(), term(), term(), term()) -> ok.
print(A, B, C, D) -> write([A, B, C, D]).

-spec print(term(), term(), term(), term(), term()) -> ok.
print(A, B, C, D, E) -> write([A, B, C, D, E]).

-spec pal(term()) -> ok.
pal(A) -> write([A]).

-spec pal(term(), term()) -> ok.
pal(A, B) -> write([A, B]).

-spec pal(term(), term(), term()) -> ok.
pal(A, B, C) -> write([A, B, C]).

-spec pal(term(), term(), term(), term()) -> ok.
pal(A, B, C, D) -> write([A, B, C, D]).

-spec pal(term(), term(), term(), term(), term()) -> ok.
pal(A, B, C, D, E) -> write([A, B, C, D, E]).

%% A category and an importance may come first, and options last.
-spec write(list()) -> ok.
write([Skipped, Next | Rest]) when is_integer(Skipped); is_atom(Skipped), Next =/= [] ->
    write([Next | Rest]);
write([Format]) ->
    write([Format, []]);
write([Format, Args | _]) ->
    try io_lib:format(Format, Args) of
        Text -> io:put_chars(user, [Text, $\n])
    catch
        error:badarg -> io:format(user, "Cannot format ~tp with ~tp~n", [Format, Args])
    end.

-spec comment(term()) -> ok.
comment(_Comment) -> ok.

-spec comment(term(), list()) -> ok.
comment(_Format, _Args) -> ok.

-spec sleep(term()) -> ok.
sleep(Time) -> timer:sleep(unsend_ct_case:to_ms(Time)).

-spec timetrap(term()) -> ok.
timetrap(Time) -> unsend_ct_case:set_timetrap(Time).

-spec get_config(term()) -> term().
get_config(Key) -> unsend_ct_config:get(Key, undefined, []).

-spec get_config(term(), term()) -> term().
get_config(Key, Default) -> unsend_ct_config:get(Key, Default, []).

-spec get_config(term(), term(), list()) -> term().
get_config(Key, Default, Options) -> unsend_ct_config:get(Key, Default, Options).

%% The files are read once.
-spec reload_config(term()) -> term().
reload_config(Key) -> get_config(Key).

-spec require(term()) -> ok | {error, term()}.
require(Wanted) -> unsend_ct_config:require(Wanted).

-spec require(atom(), term()) -> ok | {error, term()}.
require(Alias, Wanted) -> unsend_ct_config:require(Alias, Wanted).

-spec get_verbosity(atom()) -> 50.
get_verbosity(_Category) -> 50.

-spec set_verbosity(atom(), integer()) -> ok.
set_verbosity(_Category, _Level) -> ok.

-spec get_progname() -> string().
get_progname() -> "erl".

%% There is no event handler to tell.
-spec notify(term(), term()) -> ok.
notify(_Name, _Data) -> ok.

-spec sync_notify(term(), term()) -> ok.
sync_notify(_Name, _Data) -> ok.

-spec capture_start() -> ok.
capture_start() -> unsend_capture:start().

-spec capture_stop() -> ok.
capture_stop() -> unsend_capture:stop().

-spec capture_get([atom()]) -> [string()].
capture_get(_Excluded) -> unsend_capture:take().

-spec run_test(term()) -> no_return().
run_test(_Options) -> unsend:refuse(runtime, "ct:run_test/1 (use unsend-cli test)").
