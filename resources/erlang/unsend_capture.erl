%% A group leader that keeps what a test prints, and passes it on.
-module(unsend_capture).

-export([start/0, stop/0, take/0]).

-spec start() -> ok.
start() ->
    Leader = group_leader(),
    Serve = fun() -> serve(Leader, []) end,
    Capturer = case get(?MODULE) of
                   undefined -> element(1, unsend_test:spawn_hidden(Serve));
                   {Known, _} -> Known
               end,
    _ = Capturer =/= Leader andalso put(?MODULE, {Capturer, Leader}),
    group_leader(Capturer, self()),
    ok.

-spec stop() -> ok.
stop() ->
    _ = [group_leader(Leader, self()) || {_, Leader} <- [get(?MODULE)]],
    ok.

%% What was printed since the last call, a string for each request.
-spec take() -> [string()].
take() ->
    lists:append([io:request(Capturer, ?MODULE) || {Capturer, _} <- [get(?MODULE)]]).

-spec serve(pid(), [string()]) -> no_return().
serve(Leader, Kept) ->
    receive
        {io_request, From, ReplyAs, ?MODULE} ->
            From ! {io_reply, ReplyAs, lists:reverse(Kept)},
            serve(Leader, []);
        {io_request, _, _, Request} = Message ->
            Leader ! Message,
            serve(Leader, [Text || Text <- [catch text(Request)], is_list(Text)] ++ Kept)
    end.

-spec text(tuple()) -> term().
text({put_chars, Encoding, Chars}) -> unicode:characters_to_list(Chars, Encoding);
text({put_chars, Encoding, M, F, Args}) -> text({put_chars, Encoding, apply(M, F, Args)}).
