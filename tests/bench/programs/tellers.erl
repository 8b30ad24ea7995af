%% N clients each make K calls to one gen_server, which may take them in any order.
-module(tellers).
-behaviour(gen_server).
-export([main/2, init/1, handle_call/3, handle_cast/2]).

-spec main(pos_integer(), pos_integer()) -> done.
main(N, K) ->
    {ok, Server} = gen_server:start(?MODULE, 0, []),
    Main = self(),
    Clients = [spawn(fun() -> pay(Server, K), Main ! self() end) || _ <- lists:seq(1, N)],
    _ = [receive Client -> ok end || Client <- Clients],
    done.

pay(_Server, 0) -> ok;
pay(Server, K) -> _ = gen_server:call(Server, {pay, K}, infinity), pay(Server, K - 1).

-spec init(integer()) -> {ok, integer()}.
init(Sum) -> {ok, Sum}.

-spec handle_call({pay, integer()}, gen_server:from(), integer()) -> {reply, integer(), integer()}.
handle_call({pay, Amount}, _From, Sum) -> {reply, Sum, Sum + Amount}.

-spec handle_cast(term(), integer()) -> {noreply, integer()}.
handle_cast(_, Sum) -> {noreply, Sum}.
