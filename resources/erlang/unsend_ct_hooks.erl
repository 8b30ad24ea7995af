%% Common Test's hooks. The state of each is a persistent term, as they run in the tests' processes.
-module(unsend_ct_hooks).

-export([install/2, terminate/1, revise/5, pre/4, post/5, notify/4]).

-export_type([hook/0]).

-include("unsend_ct.hrl").

-type hook() :: {Priority :: integer(), module(), Id :: term()}.

%% These only write reports, which Unsend does itself.
-define(REPORTERS, [cth_surefire, cth_log_redirect, cth_conn_log, cth_readable_shell,
                    cth_readable_compact_shell, cth_readable_failonly, cth_readable_nosasl]).

%% One that is not found comes from a plugin of the build tool.
-spec read(list()) -> [{module(), term(), integer() | undefined}].
read(Entries) ->
    [Hook || {Module, _, _} = Hook <- lists:map(fun read_entry/1, Entries),
             not lists:member(Module, ?REPORTERS), code:ensure_loaded(Module) =:= {module, Module}].

-spec read_entry(term()) -> {module(), term(), integer() | undefined}.
read_entry({_, _, _} = Entry) -> Entry;
read_entry({Module, Options}) -> {Module, Options, undefined};
read_entry(Module) -> {Module, [], undefined}.

-spec install(list(), [hook()]) -> [hook()].
install(Entries, Installed) ->
    lists:keysort(1, lists:foldl(fun add/2, Installed, read(Entries))).

-spec add({module(), term(), integer() | undefined}, [hook()]) -> [hook()].
add({Module, Options, Given}, Hooks) ->
    Id = case erlang:function_exported(Module, id, 1) of
             true -> Module:id(Options);
             false -> make_ref()
         end,
    case lists:keymember(Id, 3, Hooks) of
        true ->
            Hooks;
        false ->
            [ok, State | Own] = tuple_to_list(Module:init(Id, Options)),
            persistent_term:put({?MODULE, Id}, State),
            Hooks ++ [{hd([Given || is_integer(Given)] ++ Own ++ [0]), Module, Id}]
    end.

-spec terminate([hook()]) -> ok.
terminate(Hooks) ->
    _ = [catch Module:terminate(persistent_term:get({?MODULE, Id}))
         || {_, Module, Id} <- Hooks, erlang:function_exported(Module, terminate, 1)],
    ok.

%% post_groups and post_all, which come before any hook is installed.
-spec revise(list(), atom(), module(), term(), list()) -> term().
revise(Entries, Function, Suite, First, More) ->
    lists:foldl(fun(Module, Value) -> apply(Module, Function, [Suite, Value | More]) end, First,
                [Module || {Module, _, _} <- read(Entries),
                           erlang:function_exported(Module, Function, 2 + length(More))]).

%% Before Function. Args has the name of its group or test case, if it has one.
-spec pre(#scope{}, atom(), list(), list()) -> term().
pre(Scope, Function, Args, Config) ->
    fold(Scope, "pre_", Function, Args, Config).

-spec post(#scope{}, atom(), list(), list(), term()) -> term().
post(Scope, Function, Args, Config, Return) ->
    fold(Scope, "post_", Function, Args ++ [Config], Return).

-spec fold(#scope{}, string(), atom(), list(), term()) -> term().
fold(#scope{hooks = []}, _When, _Function, _Args, Value) ->
    Value;
fold(#scope{hooks = Hooks, suite = Suite}, When, Function, Args, First) ->
    Name = list_to_atom(When ++ atom_to_list(Function)),
    Call = fun({_, _, Id} = Hook, Value) ->
                   case call(Hook, Name, Suite, Args ++ [Value]) of
                       {ok, {Next, State}} -> persistent_term:put({?MODULE, Id}, State), Next;
                       {failed, Why} -> {fail, Why};
                       _ -> Value
                   end
           end,
    case atom_to_list(Function) of
        "end" ++ _ -> lists:foldr(Call, First, Hooks);
        _ -> lists:foldl(Call, First, Hooks)
    end.

%% on_tc_fail or on_tc_skip.
-spec notify(#scope{}, atom(), atom(), term()) -> ok.
notify(#scope{hooks = Hooks, suite = Suite, groups = Groups}, Function, Case, Why) ->
    Test = case Groups of
               [] -> Case;
               [[{name, Group} | _] | _] -> {Case, Group}
           end,
    _ = [persistent_term:put({?MODULE, Id}, State)
         || {_, _, Id} = Hook <- Hooks, {ok, State} <- [call(Hook, Function, Suite, [Test, Why])]],
    ok.

%% Older hooks are not told the suite.
-spec call(hook(), atom(), module(), list()) -> {ok | failed, term()} | none.
call({_, Module, Id}, Function, Suite, Args) ->
    Rest = Args ++ [persistent_term:get({?MODULE, Id})],
    case [All || All <- [[Suite | Rest], Rest],
                 erlang:function_exported(Module, Function, length(All))] of
        [] -> none;
        [All | _] -> try {ok, apply(Module, Function, All)}
                     catch _:Reason -> {failed, {hook_failed, Module, Function, Reason}}
                     end
    end.
