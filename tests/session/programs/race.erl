-module(race).
-export([main/0]).

main() ->
    Main = self(),
    spawn(fun() -> Main ! first end),
    spawn(fun() -> Main ! second end),
    receive Winner -> Winner end.
