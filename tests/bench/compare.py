"""Time Orbium beside the fastest peer, in one run. tests/bench/run sets this up and calls it."""

import argparse
import contextlib
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import limits
import scaling

import notebooks
import peers

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
ORBIUM = os.environ["ORBIUM"]
RUNS = 5
PEER_WORKLOADS = {
    "gray-scott-rule": "gray-scott-large",
    "gray-scott-rule-small": "gray-scott-small",
    "particle-life-rule": "particle-life",
}
"""For the boxes that are not named after the workload that they do."""
CLIP = 'animate(gray_scott(#{ preset: "maze", size: 128 }), #{ steps: 6000, frames: 140 });'
BANDWIDTH = "gray-scott-4096"
BANDWIDTH_BYTES = 2000 * 4096**2 * 16


@dataclass(frozen=True)
class Row:
    task: str
    ours: float
    peer: str = ""
    theirs: float = 0.0
    note: str = ""

    def __str__(self) -> str:
        line = f"{self.task:24} {1000 * self.ours:9.2f} ms"
        if self.peer:
            ratio = self.theirs / self.ours
            line += f"  {self.peer:18} {1000 * self.theirs:9.2f} ms {ratio:7.2f}x"
        return f"{line}  {self.note}".rstrip()


def output_of(*command: str | Path) -> Any:
    return json.loads(subprocess.check_output(command))


def time_box(name: str, device: str, *prefix: str) -> tuple[float, float]:
    """The median seconds, and the check figure."""
    command = (ORBIUM, "run", HERE / "workloads.md", "--box", name, "--device", device, "--json")
    runs = [output_of(*prefix, *command)["boxes"][0] for _ in range(RUNS)]
    return statistics.median(run["timings"]["run"] for run in runs), runs[0]["measures"]["figure"]


def simulation(name: str, quick: bool, device: str) -> Row:
    their_name = PEER_WORKLOADS.get(name, name)
    workload = peers.WORKLOADS[their_name]
    fastest = next(result for result in peers.compare(their_name, quick) if result.fastest)
    ours, figure = time_box(name, device)
    if abs(figure - workload.expected) > workload.tolerance * workload.expected:
        sys.exit(f"{name}: our {workload.figure} is {figure}, not {workload.expected}")
    return Row(name, ours, fastest.peer, fastest.median, f"{workload.figure} {figure:.7g}")


def baseline(names: list[str]) -> Iterator[Row]:
    for name in names:
        seconds, figure = time_box(name, "cpu")
        notes = []
        for label, value in (("AVX2", "avx2"), ("the baseline", "1")):
            slower, same = time_box(name, "cpu", "env", f"ORBIUM_BASELINE={value}")
            if same != figure:
                sys.exit(f"{name}: {label} gives another figure")
            notes.append(f"{slower / seconds:.1f}x that on {label}")
        yield Row(name, seconds, note=", ".join(notes))


def bandwidth() -> Row:
    seconds, _ = time_box(BANDWIDTH, "gpu")
    return Row(BANDWIDTH, seconds, note=f"{BANDWIDTH_BYTES / seconds / 1e9:.0f} GB/s")


def live() -> Iterator[Row]:
    figures = output_of("node", HERE / "live.mjs")
    yield Row("edit to first frame", figures["edit"])
    for task in ("drift, stepped", "drift, shown"):
        yield Row(task, 1 / figures[task], note=f"{figures[task]:.1f} frames a second")


def crowds(device: str) -> Iterator[Row]:
    command = (ORBIUM, "run", HERE / "crowds.md", "--device", device, "--json")
    for runs in zip(*(output_of(*command)["boxes"] for _ in range(3)), strict=True):
        frames, tenth, whole = (
            statistics.median(run["timings"][label] for run in runs)
            for label in ("frames", "tenth", "whole")
        )
        note = f"{60 / frames:.0f} frames a second; {whole / tenth:.1f}x the time of a tenth"
        yield Row(f"{runs[0]['name']}, a frame", frames / 60, note=note)


def median_time(*command: str | Path, runs: int = RUNS) -> float:
    return statistics.median(
        peers.timed(lambda: subprocess.check_output(command))[0] for _ in range(runs)
    )


def peak(*command: str | Path) -> str:
    return f"peak RSS {notebooks.peak_memory(list(map(str, command)))['peak_rss_mib']} MiB"


def whole_page() -> Iterator[Row]:
    command = (ORBIUM, "replay", ROOT / "transcripts/spatial-life.yaml")
    yield Row("spatial life, replayed", median_time(*command), note=peak(*command))
    yield Row("every transcript", median_time(ORBIUM, "replay", ROOT / "transcripts", runs=1))


def scripted(name: str) -> Row:
    command = (ORBIUM, "run", HERE / "scripted.md", "--box", name, "--json")
    times = [output_of(*command)["boxes"][0]["timings"]["run"] for _ in range(RUNS)]
    return Row(name, statistics.median(times), note=peak(*command))


def search() -> Iterator[Row]:
    command = (ORBIUM, "run", ROOT / "documents/searching-rules.md", "--no-cache")
    yield Row("the search page", median_time(*command))
    yield Row("its full table", median_time(*command, "--box", "full", runs=1))


def authoring() -> Iterator[Row]:
    yield from (Row(*figure) for figure in output_of("node", HERE / "authoring.mjs").items())
    with tempfile.TemporaryDirectory() as folder:
        page, html = ROOT / "documents/spatial-life.md", Path(folder, "page.html")
        seconds = median_time(ORBIUM, "export", page, "-o", html, "--no-cache", runs=1)
        yield Row("spatial life, exported", seconds, note=f"{html.stat().st_size / 1e6:.1f} MB")


def whole_process(boxes: list[str], expected: str) -> tuple[float, str]:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("page.md").write_text("".join(f"```rhai\n:::static\n{box}\n```\n\n" for box in boxes))
        command = [ORBIUM, "run", "page.md", "--no-cache"]
        runs = [peers.timed(lambda: subprocess.check_output(command, text=True)) for _ in range(21)]
        if expected not in runs[0][1]:
            sys.exit(f"the page did not print {expected!r}")
        # The sampler would miss a process this short, so the last box is made to linger.
        Path("page.md").write_text(
            Path("page.md").read_text().removesuffix("```\n\n") + "loop {}\n```\n"
        )
        memory = peak(*command, "--timeout", "0.3")
    return statistics.median(run[0] for run in runs), memory


def clip() -> float:
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.md")
        page.write_text(f":::static\n{CLIP}\n:::\n")
        runs = [
            output_of(ORBIUM, "run", page, "--json", "--no-cache")["boxes"][0] for _ in range(11)
        ]
    return statistics.median(run["seconds"] for run in runs)


def notebook() -> Iterator[Row]:
    theirs = output_of(sys.executable, HERE / "peers/notebooks.py", "--json")["results"]

    def beside(task: str, ours: float, their_task: str, note: str = "") -> Row:
        rivals = [result for result in theirs if result["task"] == their_task]
        fastest = min(rivals, key=lambda result: result["median"])
        return Row(task, ours, fastest["peer"], fastest["median"], note)

    seconds, memory = whole_process(["print(`hello ${6 * 7}`);"], "hello 42")
    yield beside("one box", seconds, "hello", memory)
    boxes = [f"let x{i} = {i} + 1;" for i in range(199)] + ['print("total 198");']
    seconds, memory = whole_process(boxes, "total 198")
    yield beside("200 boxes", seconds, "200-cells", memory)
    browser = output_of("node", HERE / "browser.mjs", CLIP)
    yield beside("run to result", browser.pop("run to result"), "round-trip")
    yield beside("clip, with simulation", clip(), "animation")
    yield beside("clip, to the browser", browser.pop("whole clip"), "animation")
    yield from (Row(task, seconds) for task, seconds in browser.items())


def main() -> None:
    names = re.findall(r"^:::static (\S+)", (HERE / "workloads.md").read_text(), re.MULTILINE)
    suites = {
        "crowds": lambda: crowds(args.device),
        "page": whole_page,
        "notebook": notebook,
        "live": live,
        "authoring": authoring,
        "search": search,
        "agents": lambda: map(scripted, ("agents-2000", "agents-10000")),
        "baseline": lambda: baseline(names),
        "scaling": lambda: scaling.table(ORBIUM),
        "limits": lambda: limits.table(ORBIUM),
        "creatures": lambda: map(scripted, ("creatures", "crawler")),
    }
    choices = [*names, *suites]
    parser = argparse.ArgumentParser(prog="tests/bench/run", description=__doc__)
    parser.add_argument("tasks", nargs="*", metavar="TASK", help=", ".join(choices))
    parser.add_argument("--all-peers", action="store_true", help="include those that take minutes")
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu", help="for our side")
    args = parser.parse_args()
    if unknown := [task for task in args.tasks if task not in choices]:
        parser.error(f"unknown task {unknown[0]!r}; choose from {', '.join(choices)}")
    for variable in ("NUMBA_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(variable, str(os.cpu_count()))

    print(f"{'':24} {'Orbium':>12}  {'fastest peer':31} {'ratio':>8}")
    for task in args.tasks or choices:
        for row in (
            suites[task]()
            if task in suites
            else [simulation(task, not args.all_peers, args.device)]
        ):
            print(row, flush=True)
    if args.device == "gpu":
        print(bandwidth())
    print(peers.versions(peers.LIBRARIES + notebooks.LIBRARIES))


if __name__ == "__main__":
    main()
