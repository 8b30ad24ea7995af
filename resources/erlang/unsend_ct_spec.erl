%% Which tests rebar3's ct_opts choose, by themselves or through test specifications.
-module(unsend_ct_spec).

-export([options/1, consult/1, names/2, has_suite/3, has_test/2]).

%% The ct_opts, followed by the terms of their specifications.
-spec options(unsend_test:settings()) -> list().
options(#{root := Root} = Settings) ->
    Options = maps:get(ct_opts, Settings, []),
    Options ++ lists:append([read(filename:join(Root, Name)) || Name <- names(spec, Options)]).

-spec read(string()) -> list().
read(File) ->
    lists:flatmap(fun(Term) -> convert(Term, filename:dirname(File)) end, consult(File)).

%% Unlike file:consult/1 it starts no process, which the user would see.
-spec consult(string()) -> list().
consult(File) ->
    try
        {ok, Text} = file:read_file(File),
        {ok, Tokens, _} = erl_scan:string(unicode:characters_to_list(Text)),
        parse(Tokens)
    catch
        error:{badmatch, Error} -> error({cannot_read, File, element(2, Error)})
    end.

-spec parse(erl_scan:tokens()) -> list().
parse([]) ->
    [];
parse(Tokens) ->
    {Before, After} = lists:splitwith(fun(Token) -> element(1, Token) =/= dot end, Tokens),
    {ok, Term} = erl_parse:parse_term(Before ++ lists:sublist(After, 1)),
    [Term | parse(tl(After))].

%% A test or a group is chosen, or left out, by a rule {Suite, Parts}: its name has all those parts.
-spec convert(tuple(), string()) -> list().
convert({config, Files}, Folder) ->
    [{config, filename:join(Folder, Name)} || Name <- to_names(Files)];
convert({config, Within, Files}, Folder) when is_list(Within) ->
    convert({config, Files}, filename:join(Folder, Within));
convert({ct_hooks, _} = Hooks, _Folder) ->
    [Hooks];
convert({suites, _, Suites}, _Folder) ->
    [{take, {Suite, []}} || Suite <- to_names(Suites)];
convert({skip_suites, _, Suites, _Why}, _Folder) ->
    [{leave, {Suite, []}} || Suite <- to_names(Suites)];
convert({Kind, _, Suite, Parts}, _Folder) when Kind =:= cases; Kind =:= groups ->
    [{take, Rule} || Rule <- make_rules(Suite, Parts)];
convert({Kind, _, Suite, Parts, _Why}, _Folder) when Kind =:= skip_cases; Kind =:= skip_groups ->
    [{leave, Rule} || Rule <- make_rules(Suite, Parts)];
convert({groups, _, Suite, Groups, {cases, Cases}}, _Folder) ->
    [{take, {Name, Group ++ Case}} || {Name, Group} <- make_rules(Suite, Groups),
                                      {_, Case} <- make_rules(Suite, Cases)];
convert(_Other, _Folder) ->
    [].

-spec make_rules(module(), term()) -> [{string(), [string()]}].
make_rules(Suite, Parts) ->
    [{atom_to_list(Suite), [Part || Part =/= "all"]} || Part <- to_names(Parts)].

%% The files, folders or suites that the options name under Key.
-spec names(atom(), list()) -> [string()].
names(Key, Options) ->
    lists:flatmap(fun to_names/1, proplists:get_all_values(Key, Options)).

-spec to_names(term()) -> [string()].
to_names(Name) when is_atom(Name) -> [atom_to_list(Name)];
to_names(Group) when is_tuple(Group) -> to_names(element(1, Group));
to_names([Char | _] = Name) when is_integer(Char) -> [Name];
to_names(Names) -> lists:flatmap(fun to_names/1, Names).

-spec has_suite(module(), File :: string(), list()) -> boolean().
has_suite(Module, File, Options) ->
    Name = atom_to_list(Module),
    Suites = [filename:basename(Suite, ".erl") || Suite <- names(suite, Options)]
        ++ [Suite || {take, {Suite, _}} <- Options],
    Folders = [filename:basename(Folder) || Folder <- names(dir, Options)],
    (Suites =:= [] orelse lists:member(Name, Suites) orelse lists:member("all", Suites))
        andalso not lists:member({leave, {Name, []}}, Options)
        andalso (Folders =:= []
                 orelse lists:member(filename:basename(filename:dirname(File)), Folders)).

-spec has_test(unsend_test:name(), list()) -> boolean().
has_test(Name, Options) ->
    Rules = [Rule || {Verb, _} = Rule <- Options, Verb =:= take orelse Verb =:= leave],
    Rules =:= [] orelse obeys(string:lexemes(unicode:characters_to_list(Name), ":/"), Rules).

-spec obeys([string()], list()) -> boolean().
obeys([Suite | Parts], Rules) ->
    Fitting = [Verb || {Verb, {Other, Needed}} <- Rules, Other =:= Suite orelse Other =:= "all",
                       Needed -- Parts =:= []],
    (lists:member(take, Fitting) orelse not lists:keymember(take, 1, Rules))
        andalso not lists:member(leave, Fitting).
