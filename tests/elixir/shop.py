"""An umbrella with each thing that Mix builds: the text of its files, by path."""


def project(module, settings, application="[]"):
    return f"""defmodule {module}.MixProject do
      use Mix.Project
      def project, do: [version: "1.2.0", {settings}]
      def application, do: {application}
    end"""


MEMBER = """build_path: "../../_build", config_path: "../../config/config.exs",
    deps_path: "../../deps" """

FILES = {
    "mix.exs": project("Umbrella", 'apps_path: "apps"'),
    "config/config.exs": """import Config
        config :stock, start: 3, unit: "kg"
        if config_env() == :test, do: config(:stock, start: 5)""",
    "config/runtime.exs": 'import Config\nconfig :till, opened: System.get_env("HOUR", "nine")',

    "deps/fields/mix.exs": project("Fields", "app: :fields"),
    "deps/fields/lib/fields.ex": """defmodule Fields do
          defmacro field(name), do: quote(do: def(unquote(name)(), do: unquote(Mix.env())))
        end""",
    "deps/half/rebar.config": "{erl_opts, [{d, 'BY', 2}]}.",
    "deps/half/src/half.app.src": '{application, half, [{vsn, "1"}, {applications, [kernel]}]}.',
    "deps/half/src/half.erl": "-module(half). -export([f/1]). f(N) -> N div ?BY.",

    "apps/stock/mix.exs": project(
        "Stock", f"""app: :stock, {MEMBER},
        elixirc_paths: ["lib"] ++ if(Mix.env() == :test, do: ["support"], else: []),
        deps: [{{:fields, path: "../../deps/fields", runtime: false}},
               {{:half, path: "../../deps/half"}}]""",
        "[mod: {Stock, []}, extra_applications: [:logger]]"),
    # Its first file needs the later ones as it is compiled.
    "apps/stock/lib/a_stock.ex": """defmodule Stock do
          use Application
          require Fields
          Fields.field(:built_for)
          @external_resource path = Path.join(__DIR__, "../priv/motto")
          @facts {%Stock.Item{}, Stock.Limit.most(), :half.f(8), :stock_sum.f(1, 2),
                  File.read!(path), Application.compile_env(:stock, :unit),
                  Mix.Project.config()[:version]}
          def facts, do: @facts
          def start(_, _),
            do: Agent.start_link(fn -> Application.get_env(:stock, :start) end, name: Stock)
          @doc \"""
              iex> Stock.left()
              5

              iex> Stock.left() + 1
              7
          \"""
          def left, do: Agent.get(Stock, & &1)
        end""",
    "apps/stock/lib/item.ex": "defmodule Stock.Item, do: defstruct(name: :rye)",
    "apps/stock/lib/limit.ex": "defmodule Stock.Limit, do: def(most, do: 9)",
    "apps/stock/src/stock_sum.erl": "-module(stock_sum). -export([f/2]). f(A, B) -> A + B.",
    "apps/stock/priv/motto": "fresh",
    "apps/stock/support/case.ex": """defmodule Stock.Case do
          use ExUnit.CaseTemplate
          setup do: [from_template: true]
        end""",
    "apps/stock/test/test_helper.exs": """ExUnit.start(exclude: [:slow])
        Application.put_env(:stock, :one, 1)
        defmodule Helper do
          @one Application.compile_env(:stock, :one)
          defmacro one, do: @one
        end
        Code.require_file("shelf.exs", __DIR__)
        {:ok, _} = Agent.start_link(fn -> :from_helper end, name: Helper)""",
    "apps/stock/test/shelf.exs": """defmodule Shelf, do: def(unused, do: :ok)
        5 = Stock.left()
        {:ok, _} = Agent.start_link(fn -> :required end, name: Shelf)""",
    "apps/stock/test/scripts_test.exs": """Code.require_file("shelf.exs", __DIR__)
        defmodule ScriptsTest do
          use ExUnit.Case
          @as_compiled {Stock.left(), Agent.get(Helper, & &1)}
          {:module, _, binary, _} = defmodule(Typed, do: @type(t :: 1))
          @binary binary
          Application.put_env(:stock, __MODULE__, set: "as compiled")
          Application.put_env(:stock, :compiler, self())
          @half Mix.Project.deps_paths()[:half]
          @tag :tmp_dir
          test "files that wait for each other", %{tmp_dir: folder} do
            files = for {name, body} <- [a: "@b Lb.f()", b: "def f, do: 1"] do
              path = Path.join(folder, "#{name}.ex")
              File.write!(path, "defmodule L#{name}, do: (#{body})")
              path
            end
            assert {:ok, [_, _], _} = Kernel.ParallelCompiler.compile(files)
          end
          test "all that came before" do
            assert @as_compiled == {5, :from_helper} and @half == Mix.Project.deps_paths().half
            assert Code.Typespec.fetch_types(@binary) == :error
            assert Application.get_env(:stock, __MODULE__) == [set: "as compiled"]
            assert function_exported?(Shelf, :unused, 0) and Agent.get(Shelf, & &1) == :required
          end
        end""",
    "apps/stock/test/stock_test.exs": """defmodule StockTest do
          use Stock.Case, async: true
          import ExUnit.CaptureLog
          import ExUnit.CaptureIO
          require Logger
          require Helper
          doctest Stock

          setup_all do: [all: self()]
          setup context, do: [double: context[:n] && context.n * 2]

          @tag n: 2
          test "context", %{all: all, double: 4, from_template: true, async: true, test: name} do
            assert all != self() and name == :"test context" and Mix.env() == :test
            assert {Helper.one(), Agent.get(Helper, & &1)} == {1, :from_helper}
            assert {File.read!("priv/motto"), Mix.Project.config()[:version]} == {"fresh", "1.2.0"}
          end

          describe "processes" do
            test "supervised" do
              me = self()
              agent = start_supervised!({Agent, fn -> send(me, :up) end})
              assert_receive :up
              refute_receive :up, 10
              on_exit(fn -> refute Process.alive?(agent) end)
            end

            test "no message", do: assert_receive(:never, 10)
            test "a link dies", do: (spawn_link(fn -> exit(:boom) end); Process.sleep(1000))
            @tag timeout: 20
            test "too slow", do: Process.sleep(:infinity)
            test "on_exit fails", do: on_exit(fn -> raise "late" end)
          end

          test "captures" do
            assert capture_log(fn -> Logger.error("hot") end) =~ "[error] hot"
            assert capture_io("yes\\n", fn -> IO.write(IO.gets("?")) end) == "?yes\\n"
            assert capture_io(:stderr, fn -> IO.warn("old") end) =~ "old"
          end

          @tag :tmp_dir
          @tag :capture_log
          test "folder", %{tmp_dir: folder}, do: File.write!(Path.join(folder, "a"), "b")

          test "a module made in a test" do
            defmodule Late, do: def(f, do: 1)
            assert apply(Late, :f, []) == 1
          end

          test "wrong" do
            assert Stock.left() == 4
          end

          @tag :skip
          test "skipped", do: flunk()
          @tag :slow
          test "excluded", do: flunk()
        end

        defmodule BrokenTest do
          use ExUnit.Case
          setup_all do: raise("no fixture")
          test "never runs", do: :ok
        end""",

    "apps/till/mix.exs": project(
        "Till", f"app: :till, {MEMBER}, deps: [{{:stock, in_umbrella: true}}]"),
    "apps/till/lib/till.ex": """defmodule Till do
          def main do
            IO.inspect({Stock.facts(), Stock.left(), Stock.built_for()})
            IO.inspect({Application.get_env(:till, :opened), Application.spec(:till, :vsn)})
            IO.inspect(Enum.sort(Application.spec(:stock, :applications)))
            IO.inspect(Enum.sort(Application.spec(:stock, :modules)))
            IO.inspect(Application.spec(:fields, :vsn))
            IO.inspect(Stock.__info__(:attributes)[:behaviour])
            IO.puts(File.read!(Application.app_dir(:stock, "priv/motto")))
          end
        end""",
    "apps/till/test/test_helper.exs": "ExUnit.start()",
}
