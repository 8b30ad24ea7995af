%% OTP's compiler reads, transforms and checks a module as usual. Its forms then go straight to the
%% last pass, in beam_asm.erl.
-module(unsend_patch_compile).

-export([abstr_passes/1]).

%% These options ask for what the passes in between make.
-define(LISTINGS, ['E', 'S', to_exp, to_core0, to_core, to_asm, dexp, dcore, dssa, dopt]).

-define(MODULE_FIELD, 7).

-spec abstr_passes(verified_abstr | non_verified_abstr) -> list().
abstr_passes(Status) ->
    [{unless, no_lint, {lint_module, fun(Forms, State) -> compile:lint_module(Forms, State) end}}
     || Status =:= non_verified_abstr]
        ++ [{iff, Option, {Option, fun(_, _) -> refuse(Option) end}} || Option <- ?LISTINGS]
        ++ [{compile_directives, fun(Forms, State) -> compile:compile_directives(Forms, State) end},
            {delay, [{iff, debug_info,
                      {save_abstract_code,
                       fun(Forms, State) -> compile:save_abstract_code(Forms, State) end}}]},
            {beam_asm, fun(Forms, State) -> compile:beam_asm(Forms, name(Forms, State)) end},
            {unless, binary, {save_binary, fun save/2}}].

%% A call of a module that was missing has to look at the code path again.
-spec save(binary(), tuple()) -> term().
save(Code, State) ->
    Module = element(?MODULE_FIELD, State),
    Result = compile:save_binary(Code, State),
    _ = unsend:find_module(Module) =:= error andalso unsend:reroute(Module),
    Result.

%% One of the passes that are left out puts the module's name in the compiler's state.
-spec name([erl_parse:abstract_form()], tuple()) -> tuple().
name(Forms, State) ->
    setelement(?MODULE_FIELD, State, hd([Module || {attribute, _, module, Module} <- Forms])).

-spec refuse(atom()) -> no_return().
refuse(Option) -> unsend:refuse(code, ["compile (", atom_to_list(Option), ")"]).
