%% What unsend_exunit asks of the module of this name, for when it runs on the BEAM.
-module(unsend_elixir).

-export([learn/2, fact/1, has_module/1]).

-spec learn(list(), #{module() => term()}) -> ok.
learn(Facts, Modules) -> persistent_term:put(?MODULE, {Facts, Modules}).

-spec fact(atom()) -> term().
fact(Key) -> proplists:get_value(Key, element(1, persistent_term:get(?MODULE))).

-spec has_module(module()) -> boolean().
has_module(Module) -> is_map_key(Module, element(2, persistent_term:get(?MODULE))).
