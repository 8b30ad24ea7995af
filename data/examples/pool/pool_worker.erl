%% Does one job at a time, each in a tenth of a second.
-module(pool_worker).
-behaviour(gen_server).

-export([start_link/1, square/2]).
-export([init/1, handle_call/3, handle_cast/2, handle_info/2]).

start_link(Name) ->
    gen_server:start_link({local, Name}, ?MODULE, [], []).

square(Worker, N) ->
    try gen_server:call(Worker, {square, N})
    catch exit:_ -> lost
    end.

init([]) ->
    pool_manager:check_in(self()),
    {ok, idle}.

handle_call({square, N}, From, State) ->
    idle = State,
    erlang:send_after(100, self(), finished),
    {noreply, {busy, From, N}}.

handle_info(finished, {busy, From, N}) ->
    pool_manager:check_in(self()),
    gen_server:reply(From, N * N),
    {noreply, idle}.

handle_cast(_Request, State) ->
    {noreply, State}.
