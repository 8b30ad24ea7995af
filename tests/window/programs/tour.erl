%% Something for each feature of the window. It has no main/0, so opening it asks for a call.
-module(tour).
-export([area/1, greet/0, spin/0, shared/0, odd_text/0, picky/0, port/0, ask/0, doomed/0]).

-record(box, {width, height}).

area(Side) ->
    Box = #box{width = Side, height = double(Side)},
    Area = Box#box.width * Box#box.height,
    {area, Area}.

double(N) ->
    Twice = N * 2,
    Twice.

greet() ->
    Name = string:trim(io:get_line("Your name? ")),
    io:format("Hello, ~s!~n", [Name]).

spin() ->
    spin().

shared() ->
    Table = ets:new(stock, [named_table]),
    ets:insert(Table, {apples, 3}),
    {ok, _Node} = slave:start(localhost, branch),
    erlang:send_after(500, self(), ring),
    Sleeper = spawn(fun() -> receive never -> ok end end),
    exit(Sleeper, wake),
    receive ring -> ets:insert(Table, {pears, 4}) end.

odd_text() ->
    register('<b>a_b & c</b>', self()),
    io:format("<i>1 < 2</i> &amp;~n"),
    receive never -> ok end.

picky() ->
    self() ! {order, tea},
    receive {order, coffee} -> ok end.

port() ->
    [open_port({fd, 0, 1}, [])].

ask() ->
    io:get_line("Anything? ").

doomed() ->
    register(keeper, self()),
    ets:insert(ets:new(stock, []), {apples, double(2)}),
    error(too_big).
