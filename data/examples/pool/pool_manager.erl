%% Knows which workers are idle.
-module(pool_manager).
-behaviour(gen_server).

-export([start_link/0, check_out/0, check_in/1]).
-export([init/1, handle_call/3, handle_cast/2]).

start_link() ->
    gen_server:start_link({local, ?MODULE}, ?MODULE, [], []).

%% Finds an idle worker, and marks it as busy.
check_out() ->
    Worker = gen_server:call(?MODULE, find_idle),
    gen_server:cast(?MODULE, {busy, Worker}),
    Worker.

check_in(Worker) ->
    gen_server:cast(?MODULE, {idle, Worker}).

init([]) ->
    {ok, []}.

handle_call(find_idle, _From, [Worker | _] = Idle) ->
    {reply, Worker, Idle}.

handle_cast({busy, Worker}, Idle) ->
    {noreply, lists:delete(Worker, Idle)};
handle_cast({idle, Worker}, Idle) ->
    {noreply, Idle ++ [Worker]}.
