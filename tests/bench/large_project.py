"""Write a rebar3 project of a thousand modules, all of which `large:main()` calls."""

from pathlib import Path

N_MODULES = 1000
CALL = "large:main()"

FUNCTION = """
%% Adds an order to the stock of shelf {n}.
-spec restock_{n}(#shelf{{}}, integer()) -> #shelf{{}}.
restock_{n}(Shelf = #shelf{{stock = Stock}}, Amount) when Amount > 0 ->
    case Stock + Amount of
        Total when Total > ?ROOM -> Shelf#shelf{{stock = ?ROOM, name = "full {n}"}};
        Total -> Shelf#shelf{{stock = Total}}
    end;
restock_{n}(Shelf, _) ->
    Shelf.
"""


def write_module(folder: Path, name: str, n_functions: int) -> None:
    exports = ",\n         ".join(f"restock_{n}/2" for n in range(n_functions))
    (folder / f"{name}.erl").write_text(
        f"-module({name}).\n-export([run/0, {exports}]).\n"
        "-record(shelf, {name, stock = 0}).\n-define(ROOM, 100).\n\n"
        "run() -> (restock_0(#shelf{}, 1))#shelf.stock.\n"
        + "".join(FUNCTION.format(n=n) for n in range(n_functions)), encoding="ascii")


def write(project: Path) -> None:
    """Each module has 400 lines, but `store_1` has 5,000."""
    source = project / "src"
    source.mkdir(parents=True)
    (project / "rebar.config").write_text("{erl_opts, []}.\n", encoding="ascii")
    (source / "large.app.src").write_text('{application, large, [{vsn, "1"}]}.\n', encoding="ascii")
    for number in range(1, N_MODULES):
        write_module(source, f"store_{number}", 500 if number == 1 else 40)
    (source / "large.erl").write_text(
        "-module(large).\n-export([main/0]).\n\nmain() ->\n"
        '    lists:sum([(list_to_atom("store_" ++ integer_to_list(N))):run()\n'
        f"               || N <- lists:seq(1, {N_MODULES - 1})]).\n", encoding="ascii")
