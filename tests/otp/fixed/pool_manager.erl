%% The example's manager without its race: one request both finds a worker and takes it.
-module(pool_manager).
-behaviour(gen_server).

-export([start_link/0, check_out/0, check_in/1]).
-export([init/1, handle_call/3, handle_cast/2]).

start_link() -> gen_server:start_link({local, ?MODULE}, ?MODULE, queue:new(), []).

check_out() -> gen_server:call(?MODULE, check_out).

check_in(Worker) -> gen_server:cast(?MODULE, {idle, Worker}).

init(Idle) -> {ok, Idle}.

handle_call(check_out, _From, Idle) -> {reply, queue:get(Idle), queue:drop(Idle)}.

handle_cast({idle, Worker}, Idle) -> {noreply, queue:in(Worker, Idle)}.
