%% Where the expressions of an Elixir source start and end. Its forms tell only one position each,
%% and none for a literal.
-module(unsend_elixir_spans).

-export([find/1, at/2, of_line/2, of_result/3, is_definition/2]).
-export_type([spans/0, span/0]).

-type position() :: {Line :: pos_integer(), Column :: pos_integer()}.
-type span() :: {position(), position()}.
-opaque spans() :: {Lines :: tuple(), map()}.

-spec find(binary()) -> spans().
find(Text) ->
    Options = [{columns, true}, {token_metadata, true}, {warnings, false}, {emit_warnings, false},
               {literal_encoder, fun(Literal, Meta) -> {ok, {literal, Meta, {Literal}}} end}],
    Table = case 'Elixir.Code':string_to_quoted(Text, Options) of
                {ok, Quoted} -> element(2, measure(Quoted, #{}));
                {error, _} -> #{}
            end,
    Lines = lists:enumerate(binary:split(Text, <<"\n">>, [global])),
    {list_to_tuple([measure_line(Line, binary_to_list(Bytes)) || {Line, Bytes} <- Lines]), Table}.

-spec measure_line(pos_integer(), [byte()]) -> span().
measure_line(Line, Text) ->
    Indent = length(lists:takewhile(fun(Byte) -> Byte =< $\s end, Text)),
    Width = length([Byte || Byte <- Text, Byte band 16#c0 =/= 16#80, Byte =/= $\r]),
    {{Line, min(Indent, Width) + 1}, {Line, Width + 1}}.

-spec at(term(), spans()) -> span() | none.
at(Position, {_, Table}) -> maps:get(Position, Table, none).

-spec of_line(integer(), spans()) -> span() | none.
of_line(Line, {Lines, _}) when Line >= 1, Line =< tuple_size(Lines) -> element(Line, Lines);
of_line(_Line, _Spans) -> none.

%% Of the literal that ends a clause or a do-block which starts on Line.
-spec of_result(integer(), erl_parse:abstract_expr(), spans()) -> span() | none.
of_result(Line, Node, Spans) -> at({result, Line, sketch_form(Node)}, Spans).

-spec is_definition(integer(), spans()) -> boolean().
is_definition(Line, {_, Table}) -> is_map_key({definition, Line}, Table).

%% Measuring

-spec measure(term(), map()) -> {span() | none, map()}.
measure({Form, Meta, Args} = Node, Before) ->
    {Inner, Table} = measure([Form | children(Args)], Before),
    case position(Meta) of
        none ->
            {Inner, Table};
        {Line, Column} = Start ->
            Own = {Start, {Line, Column + width(Form, Meta, Args)}},
            Span = join(join(Own, Inner), closing(Form, Meta)),
            {Span, note(Node, Line, Table#{Start => Span})}
    end;
measure({Left, Right}, Table) ->
    measure([Left, Right], Table);
measure([Head | Tail], Before) ->
    {First, Between} = measure(Head, Before),
    {Others, Table} = measure(Tail, Between),
    {join(First, Others), Table};
measure(_Leaf, Table) ->
    {none, Table}.

-spec children(term()) -> list().
children({Literal}) -> [Literal];
children(Args) when is_list(Args) -> Args;
children(_Context) -> [].

-spec position(list()) -> position() | none.
position(Meta) ->
    case {lists:keyfind(line, 1, Meta), lists:keyfind(column, 1, Meta)} of
        {{_, Line}, {_, Column}} -> {Line, Column};
        _ -> none
    end.

-spec join(span() | none, span() | none) -> span() | none.
join(none, Span) -> Span;
join(Span, none) -> Span;
join({Start, End}, {OtherStart, OtherEnd}) -> {min(Start, OtherStart), max(End, OtherEnd)}.

-spec width(term(), list(), term()) -> non_neg_integer().
width(literal, _Meta, {Atom}) when is_boolean(Atom); Atom =:= nil -> name_width(Atom);
width(literal, _Meta, {Atom}) when is_atom(Atom) -> name_width(Atom) + 1;
width(literal, _Meta, {Text}) when is_binary(Text) -> length(binary_to_list(Text)) + 2;
width(literal, Meta, {_}) -> byte_size(proplists:get_value(token, Meta, <<" ">>));
width('__aliases__', _Meta, Names) -> lists:sum([name_width(Name) + 1 || Name <- Names]) - 1;
width('&', _Meta, [Number]) when is_integer(Number) -> 2;
width({'.', _, [_, Name]}, _Meta, _Args) -> name_width(Name);
width(Form, _Meta, _Args) when Form =:= '__block__'; Form =:= '{}'; Form =:= '%{}';
                               Form =:= '<<>>' -> 1;
width(Form, _Meta, _Args) -> name_width(Form).

-spec name_width(term()) -> non_neg_integer().
name_width(Name) when is_atom(Name) -> length(atom_to_list(Name));
name_width(_Other) -> 0.

-spec closing(term(), list()) -> span() | none.
closing(Form, Meta) ->
    case {lists:keyfind('end', 1, Meta), lists:keyfind(closing, 1, Meta)} of
        {{_, At}, _} -> token(position(At), 3);
        {_, {_, At}} -> token(position(At), case Form of fn -> 3; '<<>>' -> 2; _ -> 1 end);
        _ -> none
    end.

-spec token(position() | none, pos_integer()) -> span() | none.
token({Line, Column}, Width) -> {{Line, Column}, {Line, Column + Width}};
token(none, _Width) -> none.

%% Results

-spec note(term(), pos_integer(), map()) -> map().
note({'->', _, [_, Body]}, Line, Table) ->
    note_result(Body, Line, Table);
note({Form, _, [_ | _] = Args}, Line, Table) ->
    Marked = case lists:member(Form, [def, defp, defmacro, defmacrop]) of
                 true -> Table#{{definition, Line} => true};
                 false -> Table
             end,
    case lists:last(Args) of
        [{{literal, _, {do}}, _} | _] = Blocks ->
            lists:foldr(fun({_, Body}, Known) -> note_result(Body, Line, Known) end,
                        Marked, Blocks);
        _ ->
            Marked
    end;
note(_Node, _Line, Table) ->
    Table.

-spec note_result(term(), pos_integer(), map()) -> map().
note_result({'__block__', _, [_ | _] = Expressions}, Line, Table) ->
    note_result(lists:last(Expressions), Line, Table);
note_result({literal, Meta, {_}} = Literal, Line, Table) ->
    Table#{{result, Line, sketch(Literal)} => maps:get(position(Meta), Table, none)};
note_result(_Other, _Line, Table) ->
    Table.

%% These two give the same for a literal and for the form that is made of it.
-spec sketch(term()) -> term().
sketch({literal, _, {{First, _}}}) -> {sketch(First)};
sketch({literal, _, {Atomic}}) when is_atom(Atomic); is_integer(Atomic) -> Atomic;
sketch({literal, _, {List}}) when is_list(List) -> [];
sketch({literal, _, {Text}}) when is_binary(Text) -> Text;
sketch(_Other) -> {}.

-spec sketch_form(term()) -> term().
sketch_form({tuple, _, [First, _]}) -> {sketch_form(First)};
sketch_form({Tag, _, Atomic}) when Tag =:= atom; Tag =:= integer -> Atomic;
sketch_form({cons, _, _, _}) -> [];
sketch_form({nil, _}) -> [];
sketch_form({bin, _, []}) -> <<>>;
sketch_form({bin, _, [{bin_element, _, {string, _, Bytes}, default, default}]}) ->
    list_to_binary(Bytes);
sketch_form(_Other) -> {}.
