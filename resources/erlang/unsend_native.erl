%% The primitives under zlib and crypto. The engine implements each of them.
%%
%% They give operations to a context of one of the C libraries. Each kind has its table of
%% operations in engine/native. One that fails answers {error, Reason}.
-module(unsend_native).

-export([run/2, run_with_random/2, random_bytes/1, advance/2, open/2, use/2]).

-export_type([journal/0]).

-type kind() :: zlib | digest | mac | cipher | key.

%% A context as a value. A kind is its blank context.
-type journal() :: kind() | {tuple(), journal()}.

%% The answers of a new context. It is no event.
-spec run(kind(), [tuple()]) -> list().
run(_Kind, _Operations) -> erlang:nif_error(undefined).

%% The same for operations that draw random numbers. The answers are an input of the run.
-spec run_with_random(kind(), [tuple()]) -> list().
run_with_random(_Kind, _Operations) -> erlang:nif_error(undefined).

-spec random_bytes(non_neg_integer()) -> binary().
random_bytes(_Size) -> erlang:nif_error(undefined).

-spec advance(journal(), tuple()) -> {Answer :: term(), journal()}.
advance(_Journal, _Operation) -> erlang:nif_error(undefined).

%% A context that changes in place, after its first operation.
-spec open(kind(), tuple()) -> {Answer :: term(), reference()}.
open(_Kind, _Operation) -> erlang:nif_error(undefined).

%% The answer is {error, badarg} if it is no context that has this operation.
-spec use(term(), tuple()) -> Answer :: term().
use(_Context, _Operation) -> erlang:nif_error(undefined).
