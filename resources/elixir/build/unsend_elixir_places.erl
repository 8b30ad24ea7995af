%% Gives the forms of an Elixir module the annotations that us_forms_place() reads:
%%
%%     {Line, StartLine, StartColumn, EndLine, EndColumn, IsHidden}
%%
%% What a macro made is hidden from stepping. A line on which the user wrote no step keeps one of
%% the macro's, so that a step still ends there.
-module(unsend_elixir_places).

-export([add/2]).

-record(context, {spans :: unsend_elixir_spans:spans(),
                  annotation :: term(), % of the node around, and the place that it got
                  place :: tuple(),
                  has_steps = true :: boolean()}).

%% The lines that have a step to end at, or all.
-type taken() :: #{integer() => true} | all.

-define(IS_LEAF(Tag), (Tag =:= atom orelse Tag =:= var orelse Tag =:= integer orelse Tag =:= float
                       orelse Tag =:= string orelse Tag =:= nil)).
-define(IS_STEP(Tag), (Tag =:= call orelse Tag =:= op orelse Tag =:= match orelse Tag =:= 'case'
                       orelse Tag =:= 'receive' orelse Tag =:= map)).

-spec add([erl_parse:abstract_form()], unsend_elixir_spans:spans()) -> [tuple()].
add([{attribute, Line, file, _} = First | Forms], Spans) ->
    Top = #context{spans = Spans, place = place_line(Line, Spans, {1, 1, 1, 1, 1, true})},
    [First | add_to_forms(Forms, Top)].

%% A function after a file attribute has the lines of another file, so it is put where it was made.
-spec add_to_forms([erl_parse:abstract_form()], #context{}) -> [tuple()].
add_to_forms([{attribute, At, file, _}, {function, _, _, _, _} = Function | Forms], Top) ->
    Place = place_line(erl_anno:line(At), Top#context.spans, Top#context.place),
    Foreign = Top#context{spans = unsend_elixir_spans:find(<<>>), place = Place},
    [element(1, visit(Function, Foreign, all)) | add_to_forms(Forms, Top)];
add_to_forms([{function, At, _, _, Clauses} = Function | Forms], #context{spans = Spans} = Top) ->
    Written = written_lines(Clauses, Spans, #{}),
    Taken = case Written =/= #{}
                     orelse unsend_elixir_spans:is_definition(erl_anno:line(At), Spans) of
                true -> Written;
                false -> all
            end,
    [element(1, visit(Function, Top, Taken)) | add_to_forms(Forms, Top)];
add_to_forms([Attribute | Forms], Top) ->
    [Attribute | add_to_forms(Forms, Top)];
add_to_forms([], _Top) ->
    [].

-spec written_lines(term(), unsend_elixir_spans:spans(), taken()) -> taken().
written_lines([Head | Tail], Spans, Lines) ->
    written_lines(Tail, Spans, written_lines(Head, Spans, Lines));
written_lines({clause, _, _, _, Body}, Spans, Lines) ->
    written_lines(Body, Spans, Lines);
written_lines(Node, Spans, Lines) when is_tuple(Node), not ?IS_LEAF(element(1, Node)) ->
    case tuple_to_list(Node) of
        [Tag, {Line, _} = At | Parts] when ?IS_STEP(Tag) ->
            case unsend_elixir_spans:at(At, Spans) of
                none -> written_lines(Parts, Spans, Lines);
                _ -> written_lines(Parts, Spans, Lines#{Line => true})
            end;
        [clauses, Clauses] -> written_lines(Clauses, Spans, Lines);
        [_, _ | Parts] -> written_lines(Parts, Spans, Lines)
    end;
written_lines(_Leaf, _Spans, Lines) ->
    Lines.

-spec visit(term(), #context{}, taken()) -> {term(), taken()}.
visit([Head | Tail], Context, Before) ->
    {First, Between} = visit(Head, Context, Before),
    {Others, Taken} = visit(Tail, Context, Between),
    {[First | Others], Taken};
visit({clauses, Clauses}, Context, Before) ->
    {Visited, Taken} = visit(Clauses, Context, Before),
    {{clauses, Visited}, Taken};
visit({function, Name, Arity}, _Context, Taken) ->
    {{function, Name, Arity}, Taken};
visit({function, Module, Name, Arity}, Context, Before) ->
    {Parts, Taken} = visit([Module, Name, Arity], Context, Before),
    {list_to_tuple([function | Parts]), Taken};
visit({unit, _} = Specifier, _Context, Taken) ->
    {Specifier, Taken};
visit(Node, Context, Before) when is_tuple(Node) ->
    {Place, Taken} = place(element(1, Node), element(2, Node), Context, Before),
    visit_at(Node, Place, Context, Taken);
visit(Leaf, _Context, Taken) ->
    {Leaf, Taken}.

-spec visit_at(tuple(), tuple(), #context{}, taken()) -> {term(), taken()}.
visit_at(Node, Place, _Outer, Taken) when ?IS_LEAF(element(1, Node)) ->
    {setelement(2, Node, Place), Taken};
visit_at({clause, At, Patterns, Guards, Body}, Place, Outer, Before) ->
    Context = Outer#context{annotation = At, place = Place},
    {[Head, Tests], _} = visit([Patterns, Guards], Context#context{has_steps = false}, Before),
    {Visited, Taken} = visit_body(Body, element(1, Place), Context, Before),
    {{clause, Place, Head, Tests, Visited}, Taken};
visit_at(Node, Place, Outer, Before) ->
    [Tag, At | Parts] = tuple_to_list(Node),
    {Visited, Taken} = visit(Parts, Outer#context{annotation = At, place = Place}, Before),
    {list_to_tuple([Tag, Place | Visited]), Taken}.

%% Line is where the clause starts.
-spec visit_body([tuple()], integer(), #context{}, taken()) -> {[tuple()], taken()}.
visit_body([{block, _, Body}], Line, Context, Taken) ->
    visit_body(Body, Line, Context, Taken);
visit_body([Last], Line, Context, Before) ->
    {Visited, Taken} =
        case unsend_elixir_spans:of_result(Line, Last, Context#context.spans) of
            none -> visit(Last, Context, Before);
            {{Start, _}, _} = Span -> visit_at(Last, new(Start, Span, false), Context, Before)
        end,
    {[Visited], Taken};
visit_body([Head | Tail], Line, Context, Before) ->
    {First, Between} = visit(Head, Context, Before),
    {Others, Taken} = visit_body(Tail, Line, Context, Between),
    {[First | Others], Taken}.

-spec place(atom(), erl_anno:anno(), #context{}, taken()) -> {tuple(), taken()}.
place(Tag, At, #context{annotation = At, place = Place}, Taken)
  when is_tuple(At), not ?IS_STEP(Tag) ->
    {Place, Taken};
place(Tag, At, #context{spans = Spans, place = Outer, has_steps = HasSteps}, Taken) ->
    Line = erl_anno:line(At),
    case unsend_elixir_spans:at(erl_anno:location(At), Spans) of
        Span when Span =/= none, is_tuple(At) ->
            {new(Line, Span, false), Taken};
        none ->
            claim(place_line(Line, Spans, Outer), ?IS_STEP(Tag) andalso HasSteps, Taken);
        Span ->
            claim(new(Line, Span, true), ?IS_STEP(Tag) andalso HasSteps, Taken)
    end.

-spec place_line(integer(), unsend_elixir_spans:spans(), tuple()) -> tuple().
place_line(Line, Spans, Outer) ->
    case unsend_elixir_spans:of_line(Line, Spans) of
        none -> setelement(6, Outer, true);
        Span -> new(Line, Span, true)
    end.

%% A macro's node is shown if its line has no other step.
-spec claim(tuple(), IsStep :: boolean(), taken()) -> {tuple(), taken()}.
claim(Place, _IsStep, Taken) when Taken =:= all; is_map_key(element(1, Place), Taken) ->
    {Place, Taken};
claim(Place, true, Taken) ->
    {setelement(6, Place, false), Taken#{element(1, Place) => true}};
claim(Place, false, Taken) ->
    {setelement(6, Place, false), Taken}.

-spec new(integer(), unsend_elixir_spans:span(), boolean()) -> tuple().
new(Line, {{StartLine, StartColumn}, {EndLine, EndColumn}}, IsHidden) ->
    {Line, StartLine, StartColumn, EndLine, EndColumn, IsHidden}.
