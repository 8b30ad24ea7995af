%% A supervised pool of two workers, and two clients with one job each. There is a worker for each
%% job, yet one of them crashes, and both jobs are lost. The supervisor restarts it, so the third
%% job succeeds, and only the crash report shows that anything went wrong.
-module(pool).
-behaviour(supervisor).

-export([main/0, init/1]).

main() ->
    {ok, Supervisor} = supervisor:start_link({local, pool}, ?MODULE, []),
    unlink(Supervisor),
    Main = self(),
    Clients = [spawn_link(fun() -> Main ! {self(), square(N)} end) || N <- [3, 4]],
    Results = [receive {Client, Result} -> Result end || Client <- Clients],
    Results ++ [square(5)].

square(N) ->
    Worker = pool_manager:check_out(),
    Result = pool_worker:square(Worker, N),
    io:format("square of ~w: ~w~n", [N, Result]),
    Result.

init([]) ->
    Manager = #{id => manager, start => {pool_manager, start_link, []}},
    Workers = [#{id => Name, start => {pool_worker, start_link, [Name]}}
               || Name <- [worker_1, worker_2]],
    {ok, {#{strategy => one_for_one}, [Manager | Workers]}}.
