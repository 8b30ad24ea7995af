-module(mill).
-export([built_for/0, sails/0]).

built_for() -> ?BUILT_FOR.
sails() -> application:get_env(mill, sails, none).
