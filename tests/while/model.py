"""The while-language as plainly as it can be put: random programs, and an interpreter for them that
notes what each step depends on."""

import operator
from dataclasses import dataclass, field

NAMES = ["a", "b", "c"]
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "<": operator.lt,
             "==": operator.eq, "!=": operator.ne, ">=": operator.ge,
             "%": lambda a, b: abs(a) % b * (1 if a >= 0 else -1)}


def random_number(rng, depth=2):
    if depth == 0 or rng.random() < 0.4:
        return rng.choice([*NAMES, rng.randrange(4)])
    if rng.random() < 0.3:
        return ("%", random_number(rng, depth - 1), rng.randrange(2, 5))
    return (rng.choice("+-*"), random_number(rng, depth - 1), random_number(rng, 0))


def random_test(rng):
    if rng.random() < 0.3:
        return (rng.choice(["&&", "||"]), random_test(rng), random_test(rng))
    return (rng.choice(["<", "==", "!=", ">="]), random_number(rng, 1), random_number(rng, 0))


def random_statement(rng, depth, procedures):
    def body(callable_names=procedures):
        return random_body(rng, depth - 1, callable_names)

    kind = rng.choice(["if", "while", "block", "par", "par", "call", "set"] if depth else
                      ["set", "set", "set", "call", "skip"])
    if kind == "if":
        return ("if", random_test(rng), body(), body() if rng.random() < 0.6 else [])
    if kind == "while":
        counted = [*body(), ("set", "k", ("+", "k", 1))]
        return ("block", [("k", 0)], [], [("while", ("<", "k", rng.randrange(3)), counted)])
    if kind == "block":
        variables = [(name, random_number(rng)) for name in rng.sample(NAMES, rng.randrange(3))]
        own = [(f"p{depth}", body())] if rng.random() < 0.6 else []
        return ("block", variables, own, body([*procedures, *(name for name, _ in own)]))
    if kind == "par":
        return ("par", [body() for _ in range(rng.randrange(2, 4))])
    if kind == "call" and procedures:
        return ("call", rng.choice(procedures))
    return ("skip",) if kind == "skip" else ("set", rng.choice(NAMES), random_number(rng))


def random_body(rng, depth, procedures=()):
    return [random_statement(rng, depth, procedures) for _ in range(rng.randrange(1, 3))]


def write_expression(tree):
    if not isinstance(tree, tuple):
        return str(tree)
    return f"({write_expression(tree[1])} {tree[0]} {write_expression(tree[2])})"


def write_statement(statement):
    match statement:
        case ("set", name, value):
            return f"{name} = {write_expression(value)}"
        case ("if", test, then, otherwise):
            rest = f" else {write(otherwise)}" if otherwise else ""
            return f"if {write_expression(test)} then {write(then)}{rest} end"
        case ("while", test, body):
            return f"while {write_expression(test)} do {write(body)} end"
        case ("block", variables, procedures, body):
            head = [f"var {name} = {write_expression(value)};" for name, value in variables]
            head += [f"proc {name} is {write(inside)} end;" for name, inside in procedures]
            return f"begin {' '.join(head)} {write(body)} end"
        case ("par", branches):
            return "par " + " ".join(f"{{ {write(branch)} }}" for branch in branches)
    return " ".join(statement)


def write(body):
    return ";\n".join(map(write_statement, body))


@dataclass(eq=False)
class Cell:
    name: str
    is_global: bool = False


@dataclass
class Step:
    after: set[int]  # the steps that it directly depends on
    reads: set[Cell] = field(default_factory=set)
    writes: dict[Cell, int | None] = field(default_factory=dict)


class Run:
    """A branch is a generator, which yields None before each step and its branches at a par."""

    def __init__(self, program):
        self.globals = {name: Cell(name, is_global=True) for name in NAMES}
        self.store = {}
        self.steps = []
        self.root = Branch(self, program, self.globals, set())

    def evaluate(self, tree, scope):
        match tree:
            case int():
                return tree
            case str():
                self.steps[-1].reads.add(scope[tree])
                return self.store.get(scope[tree], 0)
            case ("&&", left, right):
                return self.evaluate(left, scope) and self.evaluate(right, scope)
            case ("||", left, right):
                return self.evaluate(left, scope) or self.evaluate(right, scope)
        return OPERATORS[tree[0]](self.evaluate(tree[1], scope), self.evaluate(tree[2], scope))

    def assign(self, cell, value):
        self.store[cell] = self.steps[-1].writes[cell] = value

    def execute(self, body, scope):
        for statement in body:
            match statement:
                case ("set", name, value):
                    yield
                    self.assign(scope[name], self.evaluate(value, scope))
                case ("if", test, then, otherwise):
                    yield
                    chosen = then if self.evaluate(test, scope) else otherwise
                    yield from self.execute(chosen, scope)
                    yield
                case ("while", test, inside):
                    yield
                    while self.evaluate(test, scope):
                        yield from self.execute(inside, scope)
                        yield
                case ("call", name):
                    yield
                    yield from self.execute(*scope[name])
                    yield
                case ("par", branches):
                    yield [(branch, scope) for branch in branches]
                case ("block", variables, procedures, inside):
                    yield from self.execute_block(variables, procedures, inside, dict(scope))

    def execute_block(self, variables, procedures, body, scope):
        for name, tree in variables:
            yield
            value = self.evaluate(tree, scope)
            scope[name] = Cell(name)
            self.assign(scope[name], value)
        for name, inside in procedures:
            yield
            scope[name] = (inside, scope)
        yield from self.execute(body, scope)
        for _ in procedures:
            yield
        for name, _ in reversed(variables):
            yield
            self.assign(scope[name], None)

    def consequences(self, first):
        """The identifiers of that step and of all that depend on it."""
        found = {first}
        for index, step in enumerate(self.steps[first + 1:], first + 1):
            if any(other in step.after or conflict(self.steps[other], step) for other in found):
                found.add(index)
        return found

    def variables(self, done):
        """The variables after those steps, as sorted pairs of text, but for globals that are 0."""
        store = {cell: value for i in sorted(done) for cell, value in self.steps[i].writes.items()}
        return sorted((cell.name, str(value)) for cell, value in store.items()
                      if value is not None and (value != 0 or not cell.is_global))


def conflict(one, other):
    return bool(one.writes.keys() & (other.reads | other.writes.keys())
                or one.reads & other.writes.keys())


class Branch:
    def __init__(self, run, body, scope, after):
        self.run = run
        self.after = after
        self.children = []
        self.started = []  # every branch that it has had, in order
        self.has_ended = False
        self.rest = run.execute(body, scope)
        self.resume()

    def resume(self):
        try:
            starts = next(self.rest) or []
            self.children = [Branch(self.run, *start, self.after) for start in starts]
        except StopIteration:
            self.has_ended, self.children = True, []
        self.started += self.children
        self.join()

    def join(self):
        for child in self.children:
            child.join()
        if self.children and all(child.has_ended for child in self.children):
            self.after = set().union(*(child.after for child in self.children))
            self.resume()

    def ready(self):
        if self.children:
            return [branch for child in self.children for branch in child.ready()]
        return [] if self.has_ended else [self]

    def step(self):
        self.run.steps.append(Step(self.after))
        self.after = {len(self.run.steps) - 1}
        self.resume()
        self.run.root.join()
