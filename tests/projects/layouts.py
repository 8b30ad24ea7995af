"""Small projects, one to a layout. In each, `check:main()` prints what the build made of it."""

from dataclasses import dataclass, field


@dataclass
class Layout:
    files: dict
    expected: dict  # what it prints, for each build: "", "TEST" or "EUNIT"
    older: list = field(default_factory=list)  # files whose time is set back


def check(expression, forms=""):
    return (f"-module(check).\n-export([main/0]).\n{forms}\n"
            f'main() -> io:format(user, "=> ~0p~n", [begin {expression} end]), halt().\n')


def app(name, keys=""):
    return f'{{application, {name}, [{{vsn, "1"}}, {{modules, []}}{keys}]}}.\n'


def says(module, value, forms=""):
    return f"-module({module}).\n-export([v/0]).\n{forms}\nv() -> {value}.\n"


def macros(module, *names):
    """Its v() gives those of the macros that are defined, with their values."""
    forms = "".join(f"-ifdef({name}).\n-define(HAS_{name}, [{{'{name}', ?{name}}}]).\n-else.\n"
                    f"-define(HAS_{name}, []).\n-endif.\n" for name in names)
    return says(module, " ++ ".join(f"?HAS_{name}" for name in names), forms)


TRANSFORM = """-module(stamp).
-export([parse_transform/2]).
parse_transform([File, {attribute, At, module, _} = Module | Forms], Options) ->
    Seen = helper:pick(Options),
    [File, Module, {attribute, At, stamp, Seen} | Forms].
"""

PARSER = """Nonterminals sum.
Terminals int '+'.
Rootsymbol sum.
sum -> int : value('$1').
sum -> sum '+' int : '$1' + value('$3').
Erlang code.
-include("scale.hrl").
value({int, _, N}) -> N * ?SCALE. % añadido
"""

SCANNER = """Definitions.
Rules.
[0-9]+ : {token, {int, TokenLine, list_to_integer(TokenChars)}}.
\\+ : {token, {'+', TokenLine}}.
Erlang code.
"""

REBAR = {
    "profiles": Layout({
        "rebar.config": """{deps, [dep]}. {erl_opts, [{d, 'A', 1}]}.
            {eunit_compile_opts, [{d, 'C'}]}.
            {profiles, [{test, [{erl_opts, [{d, 'B', "b"}, export_all, nowarn_export_all]}]},
                        {prod, [{erl_opts, [{d, 'C', prod}]}]}]}.""",
        "src/p.app.src": app("p"),
        "src/check.erl": check("{own:v(), dep:v(), twin:v(), queue:new(), shadow:v(), "
                               "erlang:function_exported(own, hidden, 0)}"),
        "src/own.erl": macros("own", "A", "B", "C", "TEST", "EUNIT") + "hidden() -> ok.\n",
        "src/twin.erl": says("twin", "src"),
        "test/twin.erl": says("twin", "test"),
        "test/shadow.erl": says("shadow", "test"),
        "test/data/queue.erl": "-module(queue).\n-export([new/0]).\nnew() -> data.\n",
        "_checkouts/dep/rebar.config": """{profiles, [{test, [{erl_opts, [{d, 'B'}]}]},
                                                      {prod, [{erl_opts, [{d, 'C', prod}]}]}]}.""",
        "_checkouts/dep/src/dep.app.src": app("dep"),
        "_checkouts/dep/src/dep.erl": macros("dep", "A", "B", "C", "TEST", "EUNIT"),
        "_checkouts/dep/src/shadow.erl": says("shadow", "dep"),
    }, {
        "": "{[{'A',1}],[{'C',prod}],src,{[],[]},dep,false}",
        "TEST": "{[{'A',1},{'B',\"b\"},{'TEST',true}],[{'C',prod}],test,{[],[]},test,true}",
        "EUNIT": "{[{'A',1},{'B',\"b\"},{'C',true},{'TEST',true},{'EUNIT',true}],[{'C',prod}],test,"
                 "{[],[]},test,true}",
    }),
    "umbrella": Layout({
        "rebar.config": """{erl_opts, [{d, 'A'}, {i, "shared"}]}.
            {project_app_dirs, ["{apps,more}/*"]}.
            {overrides, [{add, back, [{erl_opts, [{d, 'C'}]}]}]}.""",
        "shared/shared.hrl": "-define(SHARED, shared).\n",
        "apps/front/rebar.config": "{erl_opts, [{d, 'B'}]}.",
        "apps/front/src/front.app.src": app("front"),
        "apps/front/src/front.erl": macros("front", "A", "B", "C", "TEST"),
        "apps/front/src/web/check.erl": check(
            "{front:v(), back:v(), ?SHARED, ?BACK, "
            "file:read_file(filename:join(code:priv_dir(back), note))}",
            '-include("shared.hrl").\n-include_lib("back/include/back.hrl").'),
        "more/back-end/src/back.app.src": app("back"),
        "more/back-end/src/back.erl": macros("back", "A", "B", "C", "TEST"),
        "more/back-end/include/back.hrl": "-define(BACK, back).\n",
        "more/back-end/priv/note": "kept",
    }, {
        "": "{[{'A',true},{'B',true}],[{'A',true},{'C',true}],shared,back,{ok,<<\"kept\">>}}",
        "TEST": "{[{'A',true},{'B',true},{'TEST',true}],[{'A',true},{'C',true},{'TEST',true}],"
                "shared,back,{ok,<<\"kept\">>}}",
    }),
    "overrides": Layout({
        "rebar.config": """{deps, [near, other]}.
            {overrides, [{del, near, [{erl_opts, [{d, 'A'}]}]}, {add, [{erl_opts, [{d, 'B'}]}]},
                         {override, other, [{erl_opts, [{d, 'C', new}]}]}]}.""",
        "src/p.app.src": app("p"),
        "src/check.erl": check("{own:v(), near:v(), far:v(), other:v(), queue:new(), "
                               "file:read_file(filename:join(code:priv_dir(far), note))}"),
        "src/own.erl": macros("own", "A", "B", "C"),
        "_checkouts/near/rebar.config": """{deps, [far]}. {erl_opts, [{d, 'A'}]}.
            {overrides, [{add, far, [{erl_opts, [{d, 'C', near}]}]}]}.""",
        "_checkouts/near/src/near.app.src": app("near"),
        "_checkouts/near/src/near.erl": macros("near", "A", "B", "C"),
        "_checkouts/far/src/far.app.src": app("far"),
        "_checkouts/far/src/far.erl": macros("far", "A", "B", "C"),
        "_checkouts/far/priv/note": "far",
        "_checkouts/other/rebar.config": "{erl_opts, [{d, 'A'}]}.",
        "_checkouts/other/src/other.app.src": app("other"),
        "_checkouts/other/src/other.erl": macros("other", "A", "B", "C"),
        "_checkouts/unnamed/src/unnamed.app.src": app("unnamed"),
        "_checkouts/unnamed/src/queue.erl": "-module(queue).\n-export([new/0]).\nnew() -> own.\n",
    }, {
        "": "{[],[{'B',true}],[{'B',true},{'C',near}],[{'C',new}],{[],[]},{ok,<<\"far\">>}}",
    }),
    "scripts": Layout({
        "rebar.config": """{deps, [dep]}. {erl_opts, [
            {platform_define, "^[0-9.]+-[^-]+-[^-]+-linux-gnu-64$", 'A'},
            {platform_define, "darwin", 'B'}]}.""",
        "rebar.config.script": """{ok, [Mode]} = file:consult("mode").
            true = erlang:function_exported(rebar3, main, 1),
            "rebar3" = filename:basename(escript:script_name()),
            [_ | _] = init:get_plain_arguments(),
            {ok, _} = application:get_key(rebar, vsn).
            true = rebar_utils:is_arch("linux"), "rebar.config.script" = filename:basename(SCRIPT).
            ok = file:write_file("src/made.hrl", "-define(V, made).").
            ok = file:write_file("src/made.erl", ["-module(made). -export([v/0]). ",
                                                  "-include(\\"made.hrl\\"). v() -> ?V."]).
            Old = proplists:get_value(erl_opts, CONFIG),
            [{unused, fun() -> ok end} | lists:keystore(erl_opts, 1, CONFIG,
                                                        {erl_opts, [{d, 'C', Mode} | Old]})].""",
        "mode": "live.\n",
        "src/p.app.src": app("p"),
        "src/p.app.src.script": """[{application, p, Keys}] = CONFIG,
            {application, p, [{env, [{files, filelib:wildcard("mo*")}]} | Keys]}.""",
        "src/check.erl": check(
            "ok = application:load(p), ok = application:load(dep), {own:v(), dep:v(), made:v(), "
            "application:get_all_env(p), application:get_key(dep, vsn)}"),
        "src/own.erl": macros("own", "A", "B", "C"),
        "_checkouts/dep/rebar.config.script":
            "[{erl_opts, [{d, 'A', filelib:is_file(\"mode\")}]}].",
        "_checkouts/dep/src/dep.app.src.script": '{application, dep, [{vsn, "2" ++ ".0"}]}.',
        "_checkouts/dep/src/dep.erl": macros("dep", "A"),
    }, {
        "": "{[{'A',true},{'C',live}],[{'A',true}],made,[{files,[\"mode\"]}],{ok,\"2.0\"}}",
    }),
    "application": Layout({
        "rebar.config": """{src_dirs, ["src", {"flat", [{recursive, false}]}]}.
            {extra_src_dirs, ["x"]}.""",
        "VERSION": "3.1\n",
        "src/p.app.src": '{application, p, [{vsn, {file, "VERSION"}}, {env, [{k, fresh}]}]}.',
        "ebin/p.app": app("p", ", {env, [{k, stale}]}"),
        "src/_deep/a/b/c/d/e/f/deep.erl": says("deep", "deep"),
        "flat/flat.erl": says("flat", "flat"),
        "flat/below/below.erl": says("below", "below"),
        "x/extra.erl": says("extra", "?INNER", '-include("inner.hrl").'),
        "test/p_tests.erl": says("p_tests", "test"),
        "src/inner.hrl": "-define(INNER, src).\n",
        "include/inner.hrl": "-define(INNER, include).\n",
        "priv/note": "own",
        "src/core/check.erl": check(
            "ok = application:load(p), {[application:get_key(p, K) || K <- [modules, vsn, env]], "
            "deep:v(), extra:v(), ?INNER, code:ensure_loaded(below), code:lib_dir(nowhere), "
            'file:read_file(filename:join([code:lib_dir(p), "priv", "note"]))}',
            '-include("inner.hrl").'),
    }, dict.fromkeys(["", "TEST"],
                     "{[{ok,[check,deep,flat]},{ok,\"3.1\"},{ok,[{k,fresh}]}],deep,src,src,"
                     "{error,nofile},{error,bad_name},{ok,<<\"own\">>}}")),
    "extra_folders_with_one_module": Layout({
        "rebar.config": '{extra_src_dirs, ["b", "a"]}.',
        "src/p.app.src": app("p"),
        "src/check.erl": check("twin:v()"),
        **{f"{folder}/twin.erl": says("twin", folder) for folder in ["a", "b", "test"]},
    }, {"": "b", "EUNIT": "test"}),
    "transforms": Layout({
        "rebar.config": """{erl_opts, [{parse_transform, stamp}, {level, 1}, {d, 'A', 2}]}.
            {erl_first_files, ["src/helper.erl"]}.
            {profiles, [{test, [{erl_opts, [{level, 3}]}]}]}.""",
        "src/p.app.src": app("p"),
        "src/stamp.erl": TRANSFORM,
        "src/helper.erl": "-module(helper).\n-export([pick/1]).\npick(Options) ->\n"
                          "    [O || O <- Options, is_tuple(O), "
                          "lists:member(element(1, O), [level, d])].\n",
        "src/check.erl": check("[proplists:get_all_values(stamp, M:module_info(attributes)) "
                               "|| M <- [check, helper]]", "-compile([{level, 9}])."),
    }, {
        "": "[[[{level,1},{d,'A',2}]],[]]",
        "TEST": "[[[{level,1},{d,'A',2},{d,'TEST'},{level,3}]],[]]",
    }),
    "transform_that_reads_itself": Layout({
        "rebar.config": '{erl_opts, [debug_info]}. {erl_first_files, ["src/own.erl"]}.',
        "src/p.app.src": app("p"),
        "src/own.erl": """-module(own). -export([parse_transform/2]).
            parse_transform([File, {attribute, At, module, _} = Module | Rest], _) ->
                {ok, {own, [{abstract_code, {_, Forms}}]}} =
                    beam_lib:chunks(code:which(own), [abstract_code]),
                Names = [Name || {function, _, Name, _, _} <- Forms],
                [File, Module, {attribute, At, names, Names} | Rest].""",
        "src/check.erl": check("proplists:get_value(names, module_info(attributes))",
                               "-compile({parse_transform, own})."),
    }, {
        "": "[parse_transform]",
    }),
    "nested_transforms": Layout({
        "rebar.config": '{erl_first_files, ["src/inner.erl", "src/helper.erl", "src/outer.erl"]}.',
        "src/p.app.src": app("p"),
        "src/inner.erl": "-module(inner).\n-export([parse_transform/2]).\n"
                         "parse_transform(Forms, _) -> application:set_env(p, inner, 1), Forms.\n",
        "src/helper.erl": "-module(helper).\n-compile({parse_transform, inner}).\n"
                          "-export([same/1]).\nsame(Forms) -> Forms.\n",
        "src/outer.erl": "-module(outer).\n-export([parse_transform/2]).\n"
                         "parse_transform(Forms, _) ->\n"
                         "    application:set_env(p, outer, 1), helper:same(Forms).\n",
        "src/check.erl": check("built", "-compile({parse_transform, outer})."),
    }, {
        "": "built",
    }),
    "grammars": Layout({
        "rebar.config": "",
        "src/p.app.src": app("p"),
        "src/sums.yrl": PARSER,
        "src/sums.erl": "-module(sums).\n-export([parse/1]).\nparse(_) -> stale.\n",
        "src/lex/digits.xrl": SCANNER,
        "src/lex/digits.erl": says("digits", "ignored"),
        "src/edited.xrl": SCANNER,
        "src/edited.erl": says("edited", "newer"),
        "include/scale.hrl": "-define(SCALE, 10).\n",
        "src/check.erl": check(
            '{ok, Tokens, _} = digits:string("1+2+30"), ok = application:load(p), '
            "{sums:parse(Tokens), edited:v(), application:get_key(p, modules)}"),
    }, {"": "{{ok,330},newer,{ok,[check,digits,edited,sums]}}"},
        older=["src/sums.erl", "src/edited.xrl"]),
}

# The values are erlang.mk's own. It is not among the test packages, so they are not checked anew.
ERLANG_MK = {
    "variables": Layout({
        "erlang.mk": "",
        "settings.mk": "LEVEL ?= 2\nLEVEL ?= 3\n",
        "Makefile": """PROJECT = shop
PROJECT_DESCRIPTION = A shop # of ours
PROJECT_VERSION = 1.$(LEVEL)
PROJECT_REGISTERED = till
LOCAL_DEPS = stock
DEPS = dep $(if $(ABSENT),other)
dep_dep = cp /nowhere
ERLC_EXCLUDE = skipped
include settings.mk
define PROJECT_ENV
[
\t{city, "Lugo"}
]
endef
include erlang.mk
ifeq ($(LEVEL),2)
ERLC_OPTS += -DA=$(LEVEL) \\
\t-I headers
else ifdef LEVEL
ERLC_OPTS += -DB
endif
TEST_ERLC_OPTS += -I headers +'{d, '"'C'"', "c"}'
other: ERLC_OPTS += -DB
other:
\tERLC_OPTS=-DB true
""",
        "headers/h.hrl": "-define(H, h).\n",
        "src/shop_app.erl": macros("shop_app", "A", "B", "C", "TEST"),
        "src/skipped.erl": "-module(skipped).\n",
        "src/deep/check.erl": check(
            "ok = application:load(shop), {shop_app:v(), stock:v(), dep:v(), ?H, twin:v(), "
            "[element(2, application:get_key(shop, K)) "
            "|| K <- [description, vsn, modules, registered, applications, mod, env]]}",
            '-include("h.hrl").'),
        "src/twin.erl": says("twin", "src"),
        "test/twin.erl": says("twin", "test"),
        "apps/stock/Makefile": "PROJECT = stock\ninclude ../../erlang.mk\nERLC_OPTS += -DB\n",
        "apps/stock/src/stock.erl": macros("stock", "A", "B", "TEST"),
        "deps/dep/Makefile":
            "PROJECT = dep\ninclude ../../erlang.mk\nifdef IS_DEP\nERLC_OPTS += -DC\nendif\n",
        "deps/dep/src/dep.erl": macros("dep", "A", "C", "TEST"),
    }, {
        "": "{[{'A',2}],[{'B',true}],[{'C',true}],h,src,[\"A shop \",\"1.2\",[check,shop_app,twin],"
            "[shop_sup,till],[kernel,stdlib,stock,dep],{shop_app,[]},[{city,\"Lugo\"}]]}",
        "TEST": "{[{'C',\"c\"},{'TEST',1}],[{'TEST',1}],[{'C',true}],h,src,[\"A shop \",\"1.2\","
                "[check,shop_app,twin],[shop_sup,till],[kernel,stdlib,stock,dep],{shop_app,[]},"
                "[{city,\"Lugo\"}]]}",
    }),
}
