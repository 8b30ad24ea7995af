%% Commands that are not installed, and bad arguments.
-module(missing_commands).

-include("probe.hrl").

-define(MISSING, "unsend-no-such-command").

main() ->
    ?SHOW(complaint(os:cmd(?MISSING " --flag"))),
    ?SHOW(complaint(os:cmd(["A=1 ", [?MISSING], 0]))),
    ?SHOW({os:cmd(?MISSING " 2>/dev/null"), os:cmd(?MISSING, #{max_size => 4})}),
    [?SHOW(os:cmd(Command)) || Command <- [<<"binary">>, 42, "a\0b"]],
    ?SHOW(os:cmd(?MISSING, oops)),
    [?SHOW(open_port(Name, Options))
     || {Name, Options} <- [{{spawn_executable, "/" ?MISSING}, [{args, ["a"]}]}, {{spawn, 42}, []},
                            {{spawn, ?MISSING}, [oops]},
                            {{spawn, ?MISSING}, [{packet, 3}]}, {{spawn, ?MISSING}, oops},
                            {{spawn, ?MISSING}, [{args, []}]}]],
    apart([fun() -> port(Options) end || Options <- [[exit_status], [binary], [{line, 500}]]]).

%% Shells differ in the rest of their words.
complaint(Text) -> [string:find(Text, Part) =/= nomatch || Part <- [?MISSING ": ", "not found"]].

port(Options) ->
    process_flag(trap_exit, true),
    Port = open_port({spawn, ?MISSING}, [stderr_to_stdout | Options]),
    ?SHOW({collect(Port, []), erlang:port_info(Port)}).

collect(Port, Text) ->
    receive
        {Port, {data, {eol, Line}}} -> [eol | collect(Port, [Text, Line])];
        {Port, {data, Data}} -> collect(Port, [Text, Data]);
        {Port, Status} -> [Status | collect(Port, Text)];
        {'EXIT', Port, Reason} -> [Reason, complaint(Text)]
    end.
