"""Usage: hidden_calls.py CLANG WRAPPER TALLY PROGRAM FLAGS...

Writes functions of one statement each and runs each once. Fails unless the calls that Tally reports
for them are the calls in their plain assembly, and are all special.
"""

import json
import re
import subprocess
import sys
from collections import Counter

PRELUDE = """
typedef float Floats __attribute__((vector_size(16)));
_Alignas(64) char To[4096], From[4096];
char *volatile Loose = To, *volatile Other = From;
volatile unsigned long Size = 40;
volatile int Int = 2;
volatile float F = 2; volatile double D = 2; volatile long double L = 2;
volatile __int128 Wide = 9; volatile unsigned __int128 Unsigned = 9;
volatile Floats V = {1, 2, 3, 4};
"""
# On AArch64, atomics and plain arithmetic on long double are calls that Tally does not count.
UNCOUNTED = "__aarch64_|__addtf3|__multf3|__lttf2|__gttf2|__floatditf"
CALLEES = re.compile(rf"\b(?:callq|j\w+|bl?)\t(?!{UNCOUNTED})(\w+)")
UNARY = "sin tan exp exp2 log log10 floor ceil trunc rint nearbyint round lround lrint llrint fabs"
UNARY += " asin acos atan sinh cosh tanh exp10 llround"


def statements():
    for size in [0, 7, 16, 31, 32, 33, 64, 65, 100, 128, 129, 256, 257, 512, 513, 2000, "Size"]:
        for to, source in [("To", "From"), ("Loose", "Other")]:
            yield f"__builtin_memcpy({to}, {source}, {size})"
            yield f"__builtin_memmove({to}, {to} + 16, {size})"
            yield f"__builtin_memset({to}, 0, {size})"
            yield f"__builtin_memset({to}, Int, {size})"
    for rest in ["switch (Int) { case 1: Int = 3; }", "L = L + L", "Wide = Wide + Wide",
                 "__atomic_fetch_add(&Size, 0, __ATOMIC_SEQ_CST)"]:
        yield f"__builtin_memset(Loose, 0, 8); {rest}"
    for x, suffix in [("F", "f"), ("D", ""), ("L", "l")]:
        for name in UNARY.split():
            yield f"{x} = 2; {x} = __builtin_{name}{suffix}({x})"
        for name in ["pow", "atan2", "fmod", "fmin", "fmax", "copysign"]:
            yield f"{x} = 2; {x} = __builtin_{name}{suffix}({x}, {x})"
        yield f"{x} = __builtin_fma{suffix}({x}, {x}, {x})"
        yield f"{x} = __builtin_ldexp{suffix}({x}, Int)"
        yield f"int Power; {x} = __builtin_frexp{suffix}({x}, &Power); Int = Power"
        yield f"typeof(+{x}) Whole; {x} = __builtin_modf{suffix}({x}, &Whole); {x} = Whole"
        yield f"typeof(+{x}) S, C; __builtin_sincos{suffix}({x}, &S, &C); {x} = S + C"
        yield f"{x} = __builtin_powi{suffix}({x}, Int)"
        yield f"{x} = __builtin_powi{suffix}({x}, 3)"
        yield f"typeof(+{x}) X = {x}; {x} = __builtin_sin{suffix}(X) + __builtin_cos{suffix}(X)"
        yield f"{x} = Wide; Wide = {x}; {x} = Unsigned; Unsigned = {x}"
    yield "V = __builtin_elementwise_sin(V)"
    yield "V = __builtin_elementwise_floor(V)"
    for x in ["Wide", "Unsigned"]:
        for divisor in [x, "8", "10", "1000003"]:
            yield f"{x} = 9; To[0] = {x} / {divisor}; To[1] = {x} % {divisor}"


def output(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def main():
    clang, wrapper, tally, program, *flags = sys.argv[1:]
    cases = {f"case{number}": text for number, text in enumerate(statements())}
    with open(f"{program}.c", "w", encoding="ascii") as source:
        source.write(PRELUDE)
        for name, text in cases.items():
            # Older Clangs lack some.
            builtins = re.findall(r"__builtin_\w+", text)
            known = " && ".join(f"__has_builtin({builtin})" for builtin in builtins) or "1"
            source.write(f"__attribute__((noinline)) void {name}(void) {{\n")
            source.write(f"#if {known}\n{text};\n#endif\n}}\n")
        source.write(f"int main(void) {{ {'(); '.join(cases)}(); }}\n")

    assembly = output(clang, *flags, "-w", "-S", f"{program}.c", "-o", "-")
    output(wrapper, *flags, "-w", f"{program}.c", "-lm", "-o", program)
    output(program)
    counted = {name: Counter() for name in [*cases, "main"]}
    for site in json.loads(output(tally, "report", "--format", "json"))["sites"]:
        counted[site["caller"]][site["callee"], site["kind"]] += site["calls"]

    faults = []
    for name, body in re.findall(r"^(case\d+):(.*?)\.cfi_endproc", assembly, re.S | re.M):
        made = Counter((callee, "special") for callee in CALLEES.findall(body))
        if made != counted.pop(name):
            faults.append(f"{cases[name]}: makes {dict(made)}, which is not what was counted")
    if faults or list(counted) != ["main"]:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
