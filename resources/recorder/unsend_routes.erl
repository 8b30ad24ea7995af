%% Decides how each function is called while recording.
-module(unsend_routes).

-export([set_bifs/1, get_bifs/0, route/4, is_outside/3, library_kind/1]).
-export_type([route/0, kind/0]).

%% A handler is called with the module, the function and the list of arguments.
-type route() :: plain | {module(), atom()}.

%% Replay interprets a pure module as it is, and an instrumented one against its notes. It makes no
%% call to an outside one.
-type kind() :: pure | instrumented | outside.

-define(OUTSIDE, {unsend_outside, outside}).
-define(UNPORTABLE, {unsend_outside, unportable}).
-define(EFFECT, {unsend_effects, call}).
-define(MEMORY, {unsend_memory, call}).
-define(MIRROR, {unsend_mirrors, call}).

%% The routes of the BIFs that have a row in the engine; see us-recorder-routes.c. The lists in this
%% module are of the functions that have none, or that need more than their row says.
-type bifs() :: #{mfa() => effect | memory | outside}.

-spec set_bifs(bifs()) -> ok.
set_bifs(Bifs) ->
    persistent_term:put(?MODULE, Bifs).

-spec get_bifs() -> bifs().
get_bifs() ->
    persistent_term:get(?MODULE).

-spec bif_route(mfa(), Default) -> route() | Default.
bif_route(Function, Default) ->
    case get_bifs() of
        #{Function := effect} -> ?EFFECT;
        #{Function := memory} -> ?MEMORY;
        #{Function := outside} -> ?OUTSIDE;
        #{} -> Default
    end.

-spec route(module(), atom(), arity(), fun((module()) -> kind())) -> route().
route(Module, Function, Arity, KindOf) ->
    case special(Module, Function, Arity) of
        none ->
            case KindOf(Module) of
                outside -> ?OUTSIDE;
                _ -> plain
            end;
        Route ->
            Route
    end.

-spec is_outside(module(), atom(), arity()) -> boolean().
is_outside(Module, Function, Arity) ->
    not lists:member(Module, [unsend_terms, unsend_sources, unsend_tracers])
        andalso lists:member(route(Module, Function, Arity, fun library_kind/1),
                             [?OUTSIDE, {unsend_applications, call}]).

-spec special(module(), atom(), arity()) -> route() | none.
special(erlang, Function, Arity) when {Function, Arity} =:= {trace, 3};
                                      {Function, Arity} =:= {trace_info, 2};
                                      {Function, Arity} =:= {trace_delivered, 1} ->
    {unsend_outside, tracing};
special(erlang, Function, Arity) -> erlang_route(Function, Arity);
special(unsend, Function, _) when Function =:= test; Function =:= is_recorded -> ?EFFECT;
special(init, stop, _) -> {unsend_applications, stop_node};
special(application, Function, _) when Function =:= start; Function =:= ensure_started;
                                       Function =:= ensure_all_started ->
    {unsend_applications, call};
special(ets, Function, Arity) -> ets_route(Function, Arity);
special(_Module, module_info, _) -> none;
special(unsend_mirrors, after_reply, 1) -> plain;
special(global, trans, Arity) when Arity >= 2, Arity =< 4 -> ?MIRROR;
special(filelib, Function, Arity) -> outside_but(fold_files, {filelib, Function, Arity});
special(c, Function, Arity) -> outside_but(flush, {c, Function, Arity});
special(logger, Function, _) ->
    %% These only use the process dictionary.
    Metadata = [set_process_metadata, update_process_metadata, get_process_metadata,
                unset_process_metadata],
    first_of(Function, [{Metadata, plain}], none);
special('Elixir.Kernel', inspect, _) -> ?OUTSIDE;
special(records, get_definition, 2) -> ?OUTSIDE;
special(io, printable_range, 0) -> plain;
special(binary, referenced_byte_size, 1) -> ?OUTSIDE;
special(persistent_term, _, _) -> ?MEMORY;
special(atomics, _, _) -> ?MEMORY;
special(counters, _, _) -> ?MEMORY;
special(maps, Function, 1) when Function =:= keys; Function =:= values; Function =:= to_list ->
    ?UNPORTABLE;
special(erts_internal, map_next, 3) -> ?UNPORTABLE;
special(io_lib, Function, _) when Function =:= format; Function =:= fwrite; Function =:= write;
                                  Function =:= print; Function =:= bformat; Function =:= bwrite;
                                  Function =:= bprint ->
    ?UNPORTABLE;
special(_Module, _Function, _Arity) -> none.

%% For a module that is instrumented for the sake of one function, which receives or calls a fun.
-spec outside_but(atom(), mfa()) -> route() | none.
outside_but(Interpreted, {Module, Function, Arity}) ->
    case Function =/= Interpreted
        andalso lists:member({Function, Arity}, Module:module_info(exports)) of
        true -> ?OUTSIDE;
        false -> none
    end.

-spec erlang_route(atom(), arity()) -> route().
erlang_route(Function, Arity) ->
    Effects = [send_nosuspend, demonitor, send_after, start_timer, cancel_timer, read_timer, halt,
               get_keys, make_ref, fun_info, fun_info_mfa, suspend_process, exit_signal],
    Sized = [{hibernate, 3}, {apply, 3}, {make_fun, 3}, {get, 0}, {erase, 0}],
    Unportable = [phash, phash2, ref_to_list, fun_to_list, port_to_list, term_to_binary,
                  term_to_iovec, external_size, list_to_ref],
    case lists:member(Function, Effects) orelse lists:member({Function, Arity}, Sized) of
        true ->
            ?EFFECT;
        false ->
            Other = first_of(Function, [{erlang_inputs(), ?OUTSIDE}], plain),
            first_of(Function, [{Unportable, ?UNPORTABLE}, {[spawn_request], ?MIRROR},
                                {[binary_to_term], {unsend_outside, decode}}],
                     bif_route({erlang, Function, Arity}, Other))
    end.

-spec erlang_inputs() -> [atom()].
erlang_inputs() ->
    [monotonic_time, system_time, time_offset, timestamp, now, date, time, localtime, universaltime,
     localtime_to_universaltime, universaltime_to_localtime, unique_integer, statistics, memory,
     trace_pattern, suspend_process, resume_process, system_info, system_flag, system_monitor,
     system_profile, garbage_collect, display, display_string, process_display, processes_iterator,
     processes_next, nodes, is_alive, monitor_node, disconnect_node, get_cookie, set_cookie,
     spawn_request_abandon, pre_loaded, is_builtin, check_old_code, check_process_code,
     prepare_loading, finish_loading, load_module, delete_module, purge_module, ports, open_port,
     port_close, port_command, port_connect, port_control, port_call, port_info, port_get_data,
     port_set_data, decode_packet, binary_to_existing_atom].

-spec ets_route(atom(), arity()) -> route() | none.
ets_route(Function, Arity) ->
    Outside = [tabfile_info, from_dets, to_dets, i, match_spec_compile, match_spec_run,
               is_compiled_ms],
    first_of(Function, [{Outside, ?OUTSIDE}], bif_route({ets, Function, Arity}, none)).

-spec first_of(atom(), [{[atom()], Answer}], Answer) -> Answer.
first_of(Name, Choices, Default) ->
    hd([Answer || {Names, Answer} <- Choices, lists:member(Name, Names)] ++ [Default]).

%% For a module that is not the user's. Outside is always safe, so it is the default.
-spec library_kind(module()) -> kind().
library_kind(Module) ->
    Pure = [array, base64, binary, erl_anno, erl_internal, erl_parse, erl_pp, erl_scan,
            gb_sets, gb_trees, io_lib, io_lib_format, io_lib_fread, io_lib_pretty, lists, math,
            orddict, ordsets, proplists, queue, re, records, sofs, string, unicode,
            unicode_util, uri_string],
    Instrumented = [application_master, c, calendar, dbg, dict, digraph, digraph_utils, erl_eval,
                    erpc, ets, eval_bits, filelib, gen, gen_event, gen_fsm, gen_server, gen_statem,
                    json, maps, pg, proc_lib, rand, random, rpc, sets, supervisor,
                    supervisor_bridge, sys, timer, eunit, eunit_data, eunit_lib, eunit_listener,
                    eunit_proc, eunit_serial, eunit_server, eunit_test, eunit_tty],
    case atom_to_list(Module) of
        "Elixir." ++ Name -> unsend_elixir_host:library_kind(Name);
        _ -> first_of(Module, [{Pure, pure}, {Instrumented, instrumented}], outside)
    end.
