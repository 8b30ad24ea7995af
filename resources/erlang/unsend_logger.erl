%% OTP's logger server. The Console shows the crash of a plain process by itself, so the runtime
%% reports it to the logger only once some node has a handler or a filter of the program's own.
-module(unsend_logger).

-export([init/1, handle_call/3, handle_cast/2, handle_info/2, terminate/2]).

-spec init([]) -> term().
init([]) -> logger_server:init([]).

-spec handle_call(term(), gen_server:from(), term()) -> term().
handle_call(Request, From, State) ->
    _ = adds_listener(Request) andalso unsend:log_crashes(),
    logger_server:handle_call(Request, From, State).

-spec adds_listener(term()) -> boolean().
adds_listener({add_handler, default, logger_std_h, #{config := #{file := _}}}) -> true;
adds_listener({add_handler, default, logger_std_h, #{config := #{type := Type}}}) ->
    Type =:= file orelse is_tuple(Type) andalso element(1, Type) =:= file;
adds_listener({add_handler, default, logger_std_h, _}) -> false;
adds_listener({add_handler, _, _, _}) -> true;
adds_listener({add_filter, _, _}) -> true;
adds_listener({change_config, _, _, filters, _}) -> true;
adds_listener({change_config, _, _, #{filters := _}}) -> true;
adds_listener(_Request) -> false.

-spec handle_cast(term(), term()) -> term().
handle_cast(Request, State) -> logger_server:handle_cast(Request, State).

-spec handle_info(term(), term()) -> term().
handle_info(Message, State) -> logger_server:handle_info(Message, State).

-spec terminate(term(), term()) -> term().
terminate(Reason, State) -> logger_server:terminate(Reason, State).
