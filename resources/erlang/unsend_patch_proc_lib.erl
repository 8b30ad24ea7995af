%% Before OTP 27, a crash report asks a dozen questions of each process that is linked to the one
%% that crashed. Each would race with all that the process does, so they are asked as one.
-module(unsend_patch_proc_lib).

-if(?OTP_RELEASE < 27).
-export([make_neighbour_reports1/1]).

-spec make_neighbour_reports1([pid()]) -> [{neighbour, [tuple()]}].
make_neighbour_reports1(Pids) ->
    [{neighbour, describe(Pid, Info)} || Pid <- Pids, [_ | _] = Info <- [inspect(Pid)]].

-spec inspect(pid()) -> term().
inspect(Pid) ->
    Items = [dictionary, registered_name, initial_call, current_function, message_queue_len, links,
             trap_exit, status, heap_size, stack_size, reductions, current_stacktrace],
    case node(Pid) =:= node() of
        true -> process_info(Pid, Items);
        false -> rpc:call(node(Pid), erlang, process_info, [Pid, Items])
    end.

-spec describe(pid(), [tuple()]) -> [tuple()].
describe(Pid, [{dictionary, Dictionary}, Name, Spawned, Function | Others]) ->
    Call = case lists:keyfind('$initial_call', 1, Dictionary) of
               {_, {M, F, Arity}} ->
                   Arguments = [list_to_atom("Argument__" ++ integer_to_list(N))
                                || N <- lists:seq(1, Arity)],
                   {initial_call, {M, F, Arguments}};
               _ ->
                   Spawned
           end,
    Ancestors = proplists:get_value('$ancestors', Dictionary, []),
    [{pid, Pid}, Name, Call, Function, {ancestors, Ancestors} | Others].
-endif.
