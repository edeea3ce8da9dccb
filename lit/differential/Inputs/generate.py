"""Writes seeded random C++ programs that count their own calls by caller, callee and kind.

Each program is a namespace spread over several files, so that many can share one build. The
executable runs the one that its argument picks. program.h holds what they have in common.
"""

import random
from dataclasses import dataclass

FILES = 3

# In the order of program.h's enumerations.
KINDS = ["direct", "virtual", "indirect", "native", "special", "callback"]
ROUTINES = [
    "[unprobed]", "main", "chooseProgram", "printCounts",
    "nativeLeaf", "nativeTwice", "nativeJump", "nativeThrow", "Prebuilt::run",
    "getpid", "_setjmp", "_longjmp", "pthread_create", "pthread_join",
    "operator new", "operator delete", "memcpy", "sin",
    "__cxa_allocate_exception", "__cxa_throw", "__cxa_begin_catch", "__cxa_end_catch",
    "_Unwind_Resume",
]

PRELUDE = """#include "program.h"
extern "C" {
int getpid() noexcept;
int _setjmp(void *) noexcept __attribute__((returns_twice));
void _longjmp(void *, int) noexcept __attribute__((noreturn));
int pthread_create(unsigned long *, void *, void *(*)(void *), void *) noexcept;
int pthread_join(unsigned long, void **);
}
"""

MAIN = """int main(int, char **Arguments) {{
  static void (*const Programs[])() = {{{starts}}};
  count(Unprobed, Callback, Main);
  count(Main, Native, ChooseProgram);
  hide(Programs[chooseProgram(Arguments)])();
  count(Main, Native, PrintCounts);
  printCounts();
}}
"""

# In these, Me is the number of the function that they stand in.
LIBRARY_CALLS = [
    "count(Me, Native, GetPid); hide(getpid());",
    "count(Me, Special, New); count(Me, Special, Delete); delete hide(new int);",
    "char To[8]; count(Me, Special, Copy); __builtin_memcpy(hide(&To[0]), C, hide(8UL));",
    "count(Me, Special, Sine); hide(__builtin_sin(hide(Depth)) > 0);",
]
ESCAPES = [
    "count(Me, Special, AllocateException); count(Me, Special, Throw); throw 1;",
    "count(Me, Native, LongJump); _longjmp(C->Target, 1);",
    "nativeThrow(ARGUMENTS(Me, Native));",
]


def catching(body, afterwards=""):
    return f"""void *Outer = C->Target; bool Caught = false;
    try {{ {body} }} catch (int) {{
      count(Me, Special, BeginCatch); count(Me, Special, EndCatch); Caught = true; }}
    if (Caught) {{ C->Target = Outer; {afterwards} }}"""


def landing(body, afterwards=""):
    return f"""long Buffer[32]; void *Before = C->Target; C->Target = Buffer;
    count(Me, Native, SetJump);
    if (_setjmp(Buffer) == 0) {{ {body} C->Target = Before; }}
    else {{ C->Target = Before; {afterwards} }}"""


@dataclass
class Function:
    name: str
    file: int
    form: str  # extern, static, inline or method


class Program:
    """`header` and `files` hold its text, and `names` the function behind each number."""

    def __init__(self, seed):
        self.seed = seed
        self.space = f"seed{seed}"
        self.random = random.Random(seed)
        self.names = list(ROUTINES)
        self.header = []
        self.files = [[] for _ in range(FILES)]

        forms = ["extern", "method"]
        forms += self.random.choices(["extern", "static", "inline", "method"], k=self.between(2, 7))
        self.functions = [
            Function(f"f{index}", self.random.randrange(FILES), form)
            for index, form in enumerate(forms)
        ]
        for function in self.functions:
            self.declare(function)
        self.add_guard()
        for function in self.functions:
            self.define(function)
        self.add_threads()

    def between(self, low, high):
        return self.random.randint(low, high)

    def number(self, name):
        self.names.append(f"{self.space}::{name}")
        return f"constexpr unsigned Me = {len(self.names) - 1};"

    def declare(self, function):
        name = function.name
        marks = "KEPT __attribute__((cold))" if self.between(0, 9) == 0 else "KEPT"
        if function.form == "method":
            self.header.append(
                f"struct {name} : Shape {{ {marks} double run(PARAMETERS) override; }};"
                f" extern {name} The{name};"
            )
        else:
            place = self.files[function.file] if function.form == "static" else self.header
            place.append(f"{function.form} {marks} double {name}(PARAMETERS);")

    def callees(self, caller):
        """The free functions that the caller can name."""
        file = None if caller.form == "inline" else caller.file
        return [
            function.name
            for function in self.functions
            if function.form in ("extern", "inline")
            or (function.form == "static" and function.file == file)
        ]

    def either(self, choices):
        first, second = self.random.choices(choices, k=2)
        return f"hide(chance(C, {self.between(5, 95)}) ? {first} : {second})"

    def call(self, caller, is_tail=False):
        callees = self.callees(caller)
        methods = [function.name for function in self.functions if function.form == "method"]
        # The optimiser makes a loop of a function's tail call to itself.
        bound = [f"The{name}.{name}::run" for name in methods if name != caller.name]
        bound += [name for name in callees if not is_tail or name != caller.name]
        shapes = [f"(Shape *)&The{name}" for name in methods] + ["NativeShape"]
        pointers = [f"&{name}" for name in callees + ["nativeLeaf"]]
        native = self.random.choice(["nativeTwice", "nativeJump"])
        weights = {
            f"{self.random.choice(bound)}(ARGUMENTS(Me, Direct))": 8,
            f"{self.either(shapes)}->run(ARGUMENTS(Me, Virtual))": 4,
            f"{self.either(pointers)}(ARGUMENTS(Me, Indirect))": 3,
            f"({self.either(shapes)}->*hide(Run)[0])(ARGUMENTS(Me, Indirect))": 1,
            f"{native}(ARGUMENTS(Me, Native), {self.random.choice(callees)})": 2,
            f"hide(&{native})(ARGUMENTS(Me, Indirect), {self.random.choice(callees)})": 1,
            "nativeLeaf(ARGUMENTS(Me, Native))": 1,
        }
        return self.random.choices(list(weights), list(weights.values()))[0]

    def statement(self, caller):
        def call():
            return f"require({self.call(caller)} == Answer);"

        def tail_call():
            expression = self.call(caller, is_tail=True)
            is_alike = caller.form != "method" and expression.startswith("f")
            forced = "[[clang::musttail]] " if is_alike and self.between(0, 1) else ""
            return f"{forced}return {expression};"

        often, seldom = self.between(30, 100), self.between(1, 4)
        choices = [
            (8, often, call),
            (4, often, tail_call),
            (2, often, lambda: f"for (int I = hide({self.between(2, 5)}); I > 0; --I) {call()}"),
            (2, often, lambda: self.random.choice(LIBRARY_CALLS)),
            (2, often, lambda: f"Guard G{{C, Me, true}}; {call()} G.IsUnwinding = false;"),
            (2, often, lambda: catching(call(), call())),
            (1, often, lambda: landing(call(), call())),
            (4, seldom, lambda: self.random.choice([call(), ""]) + self.random.choice(ESCAPES)),
        ]
        _, percent, write = self.random.choices(choices, [choice[0] for choice in choices])[0]
        return f"  if (chance(C, {percent})) {{ {write()} }}"

    def define(self, function):
        name = function.name
        place = self.header if function.form == "inline" else self.files[function.file]
        if function.form == "method":
            place.append(f"{name} The{name};")
            name += "::run"
        place.append(f"double {name}(PARAMETERS) {{ {self.number(name)}")
        place.append("  if (!enter(Me, C, From, Depth, Half)) return Answer;")
        least = 2 if function is self.functions[0] else 0
        place += [self.statement(function) for _ in range(self.between(least, 4))]
        place.append("  return Answer;\n}")

    def add_guard(self):
        self.header.append(f"""constexpr decltype(&Shape::run) Run[] = {{&Shape::run}};
struct Guard {{
  Context *C; unsigned Owner; bool IsUnwinding;
  KEPT ~Guard() {{ {self.number("Guard::~Guard")}
    count(Owner, Direct, Me);
    if (IsUnwinding) count(Owner, Special, Resume);
    f0(C, Me * KindCount + Direct, 0, 0);
  }}
}};""")

    def add_threads(self):
        """Each thread runs rounds of calls, and stops whatever escapes from a round."""
        file = self.random.randrange(FILES)
        depth = self.between(3, 14)
        first = f"require(f0(C, Me * KindCount + Direct, {depth}, {depth / 2}) == Answer);"
        second = f"require({self.call(Function('work', file, 'extern'))} == Answer);"
        self.header.append("void start();")
        self.files[file].append(f"""static KEPT void *work(void *From) {{ {self.number("work")}
  count((unsigned long)From, Me);
  Context State, *C = hide(&State);
  C->Random = {self.seed} + (unsigned long)From; C->Target = nullptr;
  int Depth = {depth}; double Half = {depth / 2};
  for (volatile int Round = 0; Round < {self.between(100, 700)}; Round = Round + 1) {{
    C->Fuel = {self.between(10, 60)};
    {catching(landing(first + second))}
  }}
  return nullptr;
}}
void start() {{ {self.number("start")}
  count(Main, Indirect, Me);
  unsigned long Threads[3]; int Count = hide({self.random.choice([0, 0, 1, 3])});
  for (int I = 0; I < Count; ++I) {{
    count(Me, Native, CreateThread);
    require(!pthread_create(&Threads[I], nullptr, work, (void *)Callback));
  }}
  work((void *)(Me * KindCount + Direct));
  for (int I = 0; I < Count; ++I) {{
    count(Me, Native, JoinThread); pthread_join(Threads[I], nullptr);
  }}
}}""")


def write_sources(programs, folder):
    """Writes the files of one executable that holds all the programs, and returns their paths."""

    def joined(lines_of):
        return "".join(
            "\n".join([f"namespace {program.space} {{", *lines_of(program), "}\n"])
            for program in programs
        )

    (folder / "shared.h").write_text(PRELUDE + joined(lambda program: program.header))
    paths = [folder / f"part{index}.cpp" for index in range(FILES)]
    for index, path in enumerate(paths):
        text = '#include "shared.h"\n' + joined(lambda program: program.files[index])
        if index == 0:
            text += MAIN.format(starts=", ".join(f"{one.space}::start" for one in programs))
        path.write_text(text)
    return paths
