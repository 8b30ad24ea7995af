-module(shop).

-export([main/0, start/2, stop/1, init/1]).

main() ->
    Started = application:ensure_all_started(shop),
    {Started, application:get_env(shop, currency), application:get_application(whereis(shop))}.

start(normal, []) -> supervisor:start_link({local, shop}, ?MODULE, []).

stop(_State) -> ok.

init([]) -> {ok, {#{}, []}}.
