%% Rewrites a module so that its processes say what they do. See unsend_probe.
-module(unsend_instrument).

-export([module/2]).

-record(context, {module :: module(),
                  kind_of :: fun((module()) -> unsend_routes:kind())}).

-type form() :: erl_parse:abstract_form().

%% Also gives the atoms that are left in the code, which include each module that it calls plainly.
-spec module([form()], fun((module()) -> unsend_routes:kind())) -> {[form()], [atom()]}.
module(Forms, KindOf) ->
    [Module] = [Name || {attribute, _, module, Name} <- Forms],
    Context = #context{module = Module, kind_of = KindOf},
    %% After this, imported functions and BIFs are called with their module.
    Expanded = erl_expand_records:module(Forms, []),
    Instrumented = [form(Form, Context) || Form <- Expanded, not is_only_checked(Form)],
    {Instrumented, lists:usort(atoms([Form || {function, _, _, _, _} = Form <- Instrumented], []))}.

-spec is_only_checked(form()) -> boolean().
is_only_checked({attribute, _, Name, _}) ->
    lists:member(Name, [spec, type, opaque, nominal, export_type, record, dialyzer, doc,
                        moduledoc]);
is_only_checked(_Form) ->
    false.

-spec form(form(), #context{}) -> form().
form({function, Anno, do_start, 0, _}, #context{module = timer} = Context) ->
    %% As in unsend_patch_timer: the server is started by its first user, and so is recorded.
    {ok, Tokens, _} = erl_scan:string(
        "start() -> case gen_server:start({local, timer_server}, timer, [],"
        "                                 [{spawn_opt, [unsend_system]}]) of"
        "           {error, {already_started, Server}} -> {ok, Server}; Started -> Started end.",
        erl_anno:line(Anno)),
    {ok, {function, _, _, _, Clauses}} = erl_parse:parse_form(Tokens),
    {function, Anno, do_start, 0, walk(Clauses, Context)};
form({function, Anno, Name, Arity, Clauses}, Context) ->
    {function, Anno, Name, Arity, walk(Clauses, Context)};
form({attribute, Anno, callback, {{Name, Arity}, _Types}}, _Context) ->
    %% It goes into behaviour_info/1, but the types that it names are gone.
    Any = {type, Anno, any, []},
    Type = {type, Anno, 'fun', [{type, Anno, product, lists:duplicate(Arity, Any)}, Any]},
    {attribute, Anno, callback, {{Name, Arity}, [Type]}};
form({attribute, Anno, native_record, {Name, Fields}}, _Context) ->
    Untyped = [case Field of {typed_record_field, Plain, _} -> Plain; _ -> Field end
               || Field <- Fields],
    {attribute, Anno, native_record, {Name, Untyped}};
form({attribute, Anno, compile, Options}, _Context) ->
    {attribute, Anno, compile, lists:flatten([Options]) -- [warnings_as_errors]};
form({attribute, Anno, file, {Path, Line}} = Form, _Context) ->
    %% For stack traces, in which Unsend has no folders for Erlang.
    case lists:member(filename:extension(Path), [".ex", ".exs"]) of
        true -> Form;
        false -> {attribute, Anno, file, {filename:basename(Path), Line}}
    end;
form(Form, _Context) ->
    Form.

-spec walk(term(), #context{}) -> term().
walk({Literal, _, _} = Node, _Context) when Literal =:= string; Literal =:= atom; Literal =:= var ->
    Node;
walk(Node, Context) when is_tuple(Node) ->
    rewrite(list_to_tuple(walk(tuple_to_list(Node), Context)), Context);
walk(Nodes, Context) when is_list(Nodes) ->
    [walk(Node, Context) || Node <- Nodes];
walk(Leaf, _Context) ->
    Leaf.

-spec rewrite(tuple(), #context{}) -> tuple().
rewrite({op, Anno, '!', To, Message}, _Context) ->
    call(Anno, unsend_probe, send, [To, Message]);
rewrite({'receive', Anno, Clauses}, _Context) ->
    {'receive', Anno, lists:map(fun mark/1, Clauses)};
rewrite({'receive', Anno, Clauses, Time, Body}, _Context) ->
    {'receive', Anno, lists:map(fun mark/1, Clauses), call(Anno, unsend_probe, patience, [Time]),
     [call(Anno, unsend_probe, timed_out, []) | Body]};
rewrite({call, Anno, {remote, _, {atom, _, erlang}, {atom, _, monitor}}, Args}, _Context) ->
    watch(Anno, Args);
rewrite({call, Anno, {remote, _, {atom, _, erlang}, {atom, _, make_ref}}, []} = Call, _Context) ->
    %% Left in place, so that the compiler still lets a receive of it skip older messages.
    Ref = variable(Anno),
    {block, Anno, [{match, Anno, Ref, Call}, call(Anno, unsend_probe, made, [Ref]), Ref]};
rewrite({call, Anno, {remote, _, {atom, _, erlang}, {atom, _, apply}}, [_, _, _] = Args}, _) ->
    call(Anno, unsend_probe, apply, Args);
rewrite({call, _, {remote, _, {atom, _, Module}, {atom, _, Function}}, _} = Call, Context) ->
    reroute(Call, Module, Function, Context);
rewrite({call, Anno, {remote, _, Module, Function}, Args}, _Context) ->
    call(Anno, unsend_probe, apply, [Module, Function, list(Anno, Args)]);
rewrite({call, _, {atom, _, Function}, _} = Call, #context{module = Module} = Context) ->
    reroute(Call, Module, Function, Context);
rewrite({'fun', Anno, {function, {atom, _, M}, {atom, _, F}, {integer, _, Arity} = A}} = Fun,
        Context) ->
    case unsend_routes:route(M, F, Arity, Context#context.kind_of) of
        plain ->
            Fun;
        _ ->
            StandIn = name(Anno, unsend_funs:name(M, F)),
            {'fun', Anno, {function, name(Anno, unsend_funs), StandIn, A}}
    end;
rewrite({'fun', Anno, {function, Module, Function, Arity}}, _Context) ->
    call(Anno, unsend_probe, make_fun, [Module, Function, Arity]);
rewrite({Kind, Anno, {map_field_exact, _, Key, Value}, Source}, _Context)
  when Kind =:= m_generate; Kind =:= m_generate_strict ->
    {if Kind =:= m_generate -> generate; true -> generate_strict end, Anno,
     {tuple, Anno, [Key, Value]}, call(Anno, unsend_outside, pairs, [Source])};
rewrite(Node, _Context) ->
    Node.

-spec reroute(tuple(), module(), atom(), #context{}) -> tuple().
reroute({call, Anno, _, Args} = Call, Module, Function, #context{kind_of = KindOf}) ->
    case unsend_routes:route(Module, Function, length(Args), KindOf) of
        plain ->
            Call;
        {Handler, Name} ->
            call(Anno, Handler, Name, [name(Anno, Module), name(Anno, Function), list(Anno, Args)])
    end.

-spec mark(tuple()) -> tuple().
mark({clause, Anno, [Pattern], Guards, Body}) ->
    Message = variable(Anno),
    {clause, Anno, [{match, Anno, Message, Pattern}], Guards,
     [call(Anno, unsend_probe, received, [Message]) | Body]}.

-spec watch(erl_anno:anno(), [tuple()]) -> tuple().
watch(Anno, Args) ->
    [Watched, Ref | Values] = [variable(Anno) || _ <- lists:seq(1, length(Args) + 2)],
    {block, Anno,
     [{match, Anno, list(Anno, Values), list(Anno, Args)},
      {match, Anno, Watched, call(Anno, unsend_effects, before_monitor, [list(Anno, Values)])},
      {match, Anno, Ref, call(Anno, erlang, monitor, Values)},
      call(Anno, unsend_effects, after_monitor, [Watched, Ref]),
      Ref]}.

-spec call(erl_anno:anno(), module(), atom(), [tuple()]) -> tuple().
call(Anno, Module, Function, Args) ->
    {call, Anno, {remote, Anno, {atom, Anno, Module}, {atom, Anno, Function}}, Args}.

-spec list(erl_anno:anno(), [tuple()]) -> tuple().
list(Anno, Items) ->
    lists:foldr(fun(Item, Rest) -> {cons, Anno, Item, Rest} end, {nil, Anno}, Items).

%% Marked as generated, so that atoms/2 passes it by.
-spec name(erl_anno:anno(), atom()) -> tuple().
name(Anno, Atom) ->
    {atom, erl_anno:set_generated(true, Anno), Atom}.

%% A new name each time. Each module is instrumented in a process of its own.
-spec variable(erl_anno:anno()) -> tuple().
variable(Anno) ->
    Count = case get(?MODULE) of undefined -> 0; Last -> Last + 1 end,
    put(?MODULE, Count),
    {var, Anno, list_to_atom("unsend@" ++ integer_to_list(Count))}.

-spec atoms(term(), [atom()]) -> [atom()].
atoms({atom, Anno, Atom}, Found) -> [Atom || not erl_anno:generated(Anno)] ++ Found;
atoms({record, _, {Module, _Name}, Fields}, Found) -> atoms(Fields, [Module | Found]);
atoms(Node, Found) when is_tuple(Node) -> atoms(tuple_to_list(Node), Found);
atoms(Nodes, Found) when is_list(Nodes) -> lists:foldl(fun atoms/2, Found, Nodes);
atoms(_Leaf, Found) -> Found.
