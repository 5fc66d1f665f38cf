"""Goes just past each stated limit, and measures what the refusal costs.

It needs none of the peers, so `ORBIUM=… python3 tests/bench/limits.py [WORD…]` runs it alone, for
every limit or for those with one of the words in their names.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

MIB = 1 << 20
CAP = "256MiB"
PAST_CAP = "memory limit of 256 MiB"
RECURSION = "fn down(n) { if n > 1 { down(n - 1) } }\n"

METER = """
import ctypes, os, sys, time
if sys.platform == "linux":
    ctypes.CDLL(None).prctl(36, 1, 0, 0, 0)  # PR_SET_CHILD_SUBREAPER
start = time.perf_counter()
command = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=[
    (os.POSIX_SPAWN_DUP2, 2, 1)
])
_, status, usage = os.wait4(command, 0)
seconds, peak = time.perf_counter() - start, usage.ru_maxrss
try:
    while True:
        peak = max(peak, os.wait3(0)[2].ru_maxrss)
except ChildProcessError:
    print([os.waitstatus_to_exitcode(status), seconds, peak << 10 * (sys.platform == "linux")])
"""
"""Prints a command's exit code, its seconds, and the peak bytes of its largest process.

Sampling would miss a run of a few milliseconds, so this asks the kernel. It is a process of its own
because a child's peak starts at its parent's, and it adopts the workers that outlive the command.
"""


@dataclass(frozen=True)
class Padded:
    """A large file, which is not made until it is needed."""

    start: str
    size: int

    def __str__(self) -> str:
        return self.start.ljust(self.size)


@dataclass(frozen=True)
class Case:
    limit: str
    code: str
    """Of the one box in page.md, unless `files` has another page."""
    words: str
    """What the refusal must say."""
    files: Mapping[str, str | Padded] = field(default_factory=dict)
    command: Sequence[str] = ("run", "page.md", "--no-cache")
    memory: str | None = CAP
    timeout: str = "60"
    exit_code: int = 1


def box(code: str) -> str:
    return f"```rhai\n:::static\n{code}\n```\n\n"


def option(call: str, name: str, most: int, rest: str = "") -> Case:
    code = f"let made = {call}(#{{ {rest}{name}: {most + 1} }});"
    return Case(f"`{call}`: {name}, {most:,}", code, f" {most}")


def too_large(what: str, code: str, files: Mapping[str, str] | None = None) -> Case:
    return Case(f"memory: {what}", f"let made = {{ {code} }};", PAST_CAP, files or {})


def pattern(what: str, text: str) -> Case:
    return too_large(what, 'life(#{ file: "pattern" })', {"pattern": text})


def data(what: str, code: str, start: str) -> Case:
    files = {"data": Padded(start, 64 * MIB + 1)}
    return Case(f"{what}, 64 MiB", f"{code};", "limit of 64 MiB", files)


def agents(count: int, program: str) -> str:
    return (
        f"let program = |me| {program};\n"
        f"agent_world(#{{ agents: (0..{count}).map(|n| #{{ program: program }}) }}).step().steps;"
    )


def doubled(text: str, times: int) -> str:
    return f'let text = "{text}"; for n in 0..{times} {{ text += text; }}'


def macrocell(levels: int, quarters: str) -> str:
    squares = (f"{level} {quarters.format(level - 3)}\n" for level in range(4, levels + 1))
    return "[M2]\n*$\n" + "".join(squares)


FILES = [
    Case(
        "a page, 8 MiB",
        "",
        "limit of 8 MiB",
        {"page.md": Padded(box("1"), 8 * MIB + 1)},
        exit_code=2,
    ),
    Case(
        "a transcript, 8 MiB",
        "1",
        "limit of 8 MiB",
        {"page.yaml": Padded("document: page.md\n", 8 * MIB + 1)},
        ("replay", "page.yaml"),
        exit_code=2,
    ),
    Case(
        "an imported file, 8 MiB",
        'import "large" as large;',
        "limit of 8 MiB",
        {"large.rhai": Padded("", 8 * MIB + 1)},
    ),
    Case("boxes, 5,000", "", "limit of 5000 boxes", {"page.md": box("1") * 5001}),
    Case("bare boxes, 5,000", "", "limit of 5000 boxes", {"page.md": ":::static\n:::\n" * 5001}),
    data("a pattern file", 'life(#{ file: "data" })', "3o!"),
    data("a JSON file", 'read_json("data")', "1"),
    data("a catalogue", 'creatures("data")', "[]"),
    Case(
        "a TSPLIB map, 2,000 cities",
        'ant_colony(#{ file: "map.tsp" });',
        "2000",
        {
            "map.tsp": "DIMENSION: 2001\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
            + "".join(f"{city} {city} 0\n" for city in range(1, 2002))
        },
    ),
    Case(
        "a pattern's reach, 2⁶⁰",
        'life(#{ file: "pattern" });',
        "limit of 2⁶⁰",
        {"pattern": macrocell(62, "{} 0 0 0")},
    ),
]

BOXES = [
    Case("time, at `--timeout 0.2`", "loop {}", "time limit of 0.2 s", timeout="0.2"),
    Case("time, in a kernel", "life().step(1 << 50)", "time limit of 0.2 s", timeout="0.2"),
    Case("nested code, 512", "[" * 513 + "]" * 513, "limit of 512"),
    Case("nested calls, 2,000", RECURSION + "down(2001)", "limit of 2000"),
    Case(
        "nesting of a measure, 48",
        'let a = 0; for n in 0..49 { a = [a]; } measure("a", a);',
        "more than 48 deep",
    ),
    Case(
        "nesting of a capture, 32",
        "let a = 0; for n in 0..31 { a = [a]; } [1].par_map(|n| a.len());",
        "more than 32 deep",
    ),
    Case("prints, 10,000 lines", "for n in 0..10002 { print(n); }", "2 lines omitted", exit_code=0),
    Case(
        "prints, 1 MiB",
        f"{doubled('x', 10)} for n in 0..1026 {{ print(text); }}",
        "2 lines omitted",
        exit_code=0,
    ),
    Case(
        "a printed line, 512 KiB",
        f'{doubled("x", 19)} print(text + "x");',
        "bytes omitted",
        exit_code=0,
    ),
    Case("measures, 20,000", "for n in 0..20001 { measure(`${n}`, n); }", "20000 measures"),
    Case("checks, 20,000", "for n in 0..20001 { check(`${n}`, true); }", "20000 measures"),
    Case("figures, 20,000", "for n in 0..20001 { show(field(1, 0)); }", "20000 measures"),
    Case(
        "output, 256 MiB",
        f'{doubled("x", 20)} for n in 0..257 {{ download("a.txt", text); }}',
        "256 MiB of output",
    ),
    Case("a picture, 16,384 a side", "show(field([16385, 1], 0));", "16384 pixels"),
    Case("a plot, 1,000,000 points", "plot(0..1000001)", "limit of 1000000 points"),
    Case("a table, 100,000 cells", "table((0..100001).map(|n| [n]))", "limit of 100000 cells"),
    Case("a clip, 10,000 frames", "animate(life(), #{ steps: 20000, frames: 10001 });", "10000"),
    Case(
        "a saved figure, 2²⁸ pixels",
        "montage([field([16384, 1], 0), field([1, 16384], 0)])",
        "limit of 268435456 pixels",
        command=("run", "page.md", "--no-cache", "--out", "out"),
        exit_code=2,
    ),
]

MEMORY = [
    Case("memory, 4 GiB by default", "field(32769, 0);", "memory limit of 4 GiB", memory=None),
    too_large("a field", "field(8193, 0)"),
    too_large("a range as an array", "(0..16777217).to_array()"),
    too_large("a doubling string", 'let text = "x"; loop { text += text; }'),
    too_large("a growing array", "let all = []; loop { all.push(field(1000, 1)); }"),
    too_large("`life`", "life(#{ size: 26800 })"),
    too_large("`life`, 10⁹ a side", "life(#{ size: 1000000000 })"),
    too_large("`elementary`", "elementary(#{ size: 2147483647 })"),
    too_large("`cyclic`", "cyclic(#{ size: 16385 })"),
    too_large("`life3d`", "life3d(#{ size: 646 })"),
    too_large("`gray_scott`", "gray_scott(#{ size: 3345 })"),
    too_large("`lenia`", "lenia(#{ size: 3664 })"),
    too_large("`slime`", "slime(#{ size: 2897 })"),
    too_large("`grid`", "grid(#{ size: 4730, init: |c| #{ t: 0 } })"),
    too_large("`boids`", "boids(#{ count: 5600000 })"),
    too_large("`dla`, by its count", "dla(#{ count: 6710888 })"),
    too_large("`eden`, by its steps", "eden().step(6710887)"),
    too_large("an L-system's word", 'lsystem(#{ rules: "F -> FF" }).step(25).length'),
    too_large("an L-system, 100 generations", 'lsystem(#{ preset: "plant" }).step(100).length'),
    too_large("an L-system's lines", 'lsystem(#{ rules: "F -> F[+F]" }).step(22).lines()'),
    too_large("agents' stacks", agents(8193, "wait(1)")),
    pattern("one run of RLE", "5592406o!"),
    pattern("many runs of RLE", "ob" * 5592406 + "!"),
    pattern("a `.cells` file", ("O" * 2365 + "\n") * 2365),
    pattern("a macrocell file", macrocell(15, "{0} {0} {0} {0}")),
]

MODELS = [
    Case(
        "a rule, 20,000 operations",
        "grid(#{ init: |c| #{ t: 0 }, rule: |c| { let t = c.t; "
        "for n in 0..2000000 { t = t * c.t; } #{ t: t } } });",
        "limit of 20000 operations",
    ),
    Case(
        "a rule, 256 channels",
        "grid(#{ init: |c| { let all = #{}; for n in 0..257 { all[`c${n}`] = 0; } all } });",
        "limit of 256 channels",
    ),
    Case(
        "a rule's world, 16,777,216 a side",
        "grid(#{ size: [16777217, 1], init: |c| #{ t: 0 } });",
        "16777216",
    ),
    option("particles", "count", 1 << 24),
    option("particles", "trail", 4),
    option("trail", "channels", 4),
    option("physarum", "species", 4),
    option("particle_life", "kinds", 64),
    option("rockets", "genes", 100),
    Case("`rockets`: obstacles, 8", "rockets(#{ obstacles: (0..9).map(|n| [n, 0, 1, 1]) });", " 8"),
    Case("`life`: radius, 500", 'life(#{ rule: "R501,C2,S1,B1" });', "1 to 500"),
    option("cyclic", "radius", 32),
    option("cyclic", "states", 256),
    option("ant_colony", "count", 2000),
    option("lenia_genome", "shells", 16),
    Case(
        "an L-system's formula, 200 parts",
        f'lsystem(#{{ rules: "F(x) -> F(x{"+1" * 201})" }});',
        "limit of 200 parts",
    ),
    option("search", "lambda", 1_000_000, "genome: life_genome(), objective: |rule| 0, "),
    Case("a sweep, 100,000 runs", "sweep(#{ over: #{ n: 0..100001 } }, |o| 0)", "100000 runs"),
    Case("agents' programs, 30,000", agents(30001, "wait(1)"), "limit of 30000", memory="2GiB"),
    Case("operations between waits, 2,000,000", agents(1, "{ loop {} }"), "2000000"),
    Case("nested calls in a program, 64", RECURSION + agents(1, "down(64)"), " 64"),
    Case("a flat body, 40 feet", "body_genome(#{ points: [4, 41] });", " 40"),
    Case(
        "a growth genome, 64 edges",
        'organism(#{ genome: #{ edges: (0..65).map(|n| #{ from: "a", to: "a", op: "bud" }) } });',
        "limit of 64",
    ),
    option("organism", "limit", 2000, 'genome: #{ root: "a" }, '),
]

CASES = [*FILES, *BOXES, *MEMORY, *MODELS]


def attempt(orbium: str, case: Case) -> tuple[float, int, str | None]:
    """The seconds, the peak bytes, and what was wrong with the refusal."""
    memory = ("--memory", case.memory) if case.memory else ()
    command = [orbium, *case.command, *memory, "--timeout", case.timeout]
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as output:
        for name, text in {"page.md": box(case.code), **case.files}.items():
            Path(folder, name).write_text(str(text))
        meter = [sys.executable, "-I", "-S", "-c", METER, *command]
        code, seconds, peak = json.loads(subprocess.check_output(meter, cwd=folder, stderr=output))
        output.seek(0)
        # Only these lines count, since an error also quotes the code, numbers and all.
        said = "".join(line for line in output if line.startswith("error") or " omitted " in line)
    if (code, case.words in said) == (case.exit_code, True):
        return seconds, peak, None
    expected = f"exit {case.exit_code} and {case.words!r}"
    return seconds, peak, f"{case.limit}: expected {expected}, but got {code} and {said[:300]!r}"


def table(orbium: str, cases: Sequence[Case] = CASES) -> Iterator[str]:
    """Markdown. A time is the whole command's, and memory is that of its largest process."""
    yield "| limit | refused in | peak memory |"
    yield "|---|--:|--:|"
    faults = []
    for case in cases:
        seconds, peak, fault = attempt(os.path.abspath(orbium), case)
        faults += [fault] if fault else []
        name = f"{case.limit} (FAILED)" if fault else case.limit
        yield f"| {name} | {1000 * seconds:,.0f} ms | {peak / MIB:,.0f} MiB |"
    if faults:
        sys.exit("\n".join(["These were not refused by name:", *faults]))


if __name__ == "__main__":
    chosen = [case for case in CASES if any(word in case.limit for word in sys.argv[1:] or [""])]
    for row in table(os.environ["ORBIUM"], chosen):
        print(row, flush=True)
