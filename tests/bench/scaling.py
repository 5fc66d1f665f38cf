"""Times every model, measure, drawing, reader and writer from a box, at several sizes.

Each figure is a cost for each cell. A crowd has one particle to so many cells at every size.
"""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

SHAPES = {
    "55²": (55, 55),
    "1000x3": (1000, 3),
    "3x1000": (3, 1000),
    "256²": (256, 256),
    "251x263": (251, 263),
    "810²": (810, 810),
}
BESIDE = {"1000x3": "55²", "3x1000": "55²", "251x263": "256²", "810²": "256²"}
"""What each is compared with: the same number of cells, or a tenth as many."""

SOUP = "life(#{ size: size })"
MAZE = 'gray_scott(#{ size: size, patches: div(n, 500), preset: "maze" }).step(600).field("v")'
POINTS = "uniform(1, [2, div(n, 8)]) * sqrt(n)"
SLICES = "(0..9).map(|z| uniform(z, [div(w + 2, 3), div(h + 2, 3)]))"
HEAT = (
    "grid(#{ size: size, init: |c| #{ t: c.random() }, "
    "rule: |c| #{ t: (c.at(-1, 0).t + c.at(1, 0).t + c.at(0, -1).t + c.at(0, 1).t) / 4 } })"
)


def grid(model: str, steps: int, options: str = "") -> tuple[str, str]:
    return f"{model}(#{{ size: size, {options} }})", f"x.step({steps})"


def crowd(model: str, cells: int, options: str = "") -> tuple[str, str]:
    return grid(model, 10, f"count: div(n, {cells}), {options}")


CASES: dict[str, tuple[str, str]] = {
    "life": grid("life", 200),
    "life, B36/S23": grid("life", 200, 'rule: "B36/S23"'),
    "life, walls": grid("life", 200, 'edges: "wall"'),
    "life, open": grid("life", 50, 'edges: "open"'),
    "life, Generations": grid("life", 20, 'rule: "345/2/4"'),
    "life, radius 5": grid("life", 20, 'rule: "R5,C0,M1,S34..58,B34..45,NM"'),
    "elementary": ("elementary(#{ size: n, density: 0.5 })", "x.step(200)"),
    "cyclic": grid("cyclic", 100),
    "cyclic, radius 2": grid("cyclic", 20, "radius: 2, threshold: 3, states: 20"),
    "life3d": ("life3d(#{ size: [div(w + 2, 3), div(h + 2, 3), 9] })", "x.step(20)"),
    "gray_scott": grid("gray_scott", 100),
    "diffusion": ("diffusion(#{ cells: uniform(1, size) })", "x.step(100)"),
    "gierer_meinhardt": grid("gierer_meinhardt", 100),
    "lenia": ("lenia(#{ cells: 0.4 * uniform(1, size) })", "x.step(10)"),
    "grid": (HEAT, "x.step(100)"),
    "trail": ("trail(#{ size: size }).set(#{ a: uniform(1, size) })", "x.step(100)"),
    "slime": crowd("slime", 12, "disc: 100"),
    "boids": crowd("boids", 40),
    "particle_life": crowd("particle_life", 48),
    "primordial_particles": crowd("primordial_particles", 12),
    "physarum": crowd("physarum", 5),
    "particle_lenia": crowd("particle_lenia", 200),
    "swarm_chemistry": crowd("swarm_chemistry", 200),
    "fluid": crowd("fluid", 60, "radius: 1"),
    "soft_bodies": crowd("soft_bodies", 60, "bodies: div(n, 3000), radius: 1"),
    "rockets": crowd("rockets", 30),
    "attractor_flow": crowd("attractor_flow", 2),
    "dla": ("dla()", "x.step(div(n, 16))"),
    "eden": ("eden()", "x.step(div(n, 4))"),
    "lsystem": (
        'let a = ""; a.pad(div(n, 16), "F"); lsystem(#{ axiom: a, rules: "F -> F+F--F+F" })',
        "x.step().lines()",
    ),
    "colonization": (
        "colonization(#{ attractors: uniform(1, [2, div(n, 100)]) * sqrt(n) })",
        "x.step(40)",
    ),
    "ant_colony": ("ant_colony(#{ count: to_int(floor(sqrt(n))), ants: 10 })", "x.step(3)"),
    "population": (SOUP, "x.population"),
    "activity": (SOUP, "x.activity(20)"),
    "field arithmetic": ("uniform(1, size)", "sqrt(2 * x + x * x).mean()"),
    "morphology": (MAZE, "x.morphology()"),
    "blobs": (MAZE, "x.blobs()"),
    "correlation_length": (MAZE, "x.correlation_length()"),
    "top_share": (MAZE, "x.top_share(0.05)"),
    "entropy": (MAZE, "x.entropy()"),
    "centroid": (MAZE, "x.centroid()"),
    "dimension": (POINTS, "dimension(x)"),
    "neighbour_distances": (POINTS, "neighbour_distances(x)"),
    "polarization": ("boids(#{ size: size, count: div(n, 40) })", "x.polarization(12)"),
    "contours": (MAZE, "x.contours(0.2)"),
    "mesh": (SLICES, "mesh(x)"),
    "show a board": (SOUP, "show(x)"),
    "show a field": (MAZE, "show(x)"),
    "show a crowd": ("boids(#{ size: size, count: div(n, 40) })", "show(x)"),
    "show lines": (f"{MAZE}.contours(0.2)", "show(x)"),
    "show a mesh": (f"mesh({SLICES})", "show(x)"),
    "plot": ("uniform(1, [div(n, 16), 1]).values()", "show(plot(x))"),
    "table": ("uniform(1, [4, div(n, 160)]).rows()", "show(table(x))"),
    "animate": (SOUP, "animate(x, #{ steps: 9 })"),
    "write RLE": (SOUP, "x.rle()"),
    "write SVG": (f"{MAZE}.contours(0.2)", "x.svg()"),
    "write JSON": ("uniform(1, size).rows()", "json(x)"),
    "read RLE": ("`${w}-${h}.rle`", "life(#{ file: x })"),
    "read .cells": ("`${w}-${h}.cells`", "life(#{ file: x })"),
    "read JSON": ("`${w}-${h}.json`", "read_json(x)"),
    "read TSPLIB": ("`${w}-${h}.tsp`", "ant_colony(#{ file: x })"),
}
"""How `x` is made, and what is timed. A colony's work goes by its pairs of cities."""

FIELD = "animate(diffusion(#{ cells: uniform(1, size) }), #{ steps: 9 })"
SAVED: dict[str, tuple[str, str]] = {
    "save PNG": ("uniform(1, size)", "apng"),
    "save animated PNG": (FIELD, "apng"),
    "save GIF": (FIELD, "gif"),
    "save MP4": (FIELD, "mp4"),
    "save STL and OBJ": (f"mesh({SLICES})", "apng"),
    "save CSV": ("table(uniform(1, [4, div(n, 160)]).rows())", "apng"),
}
"""What is shown, and the kind of clip. Each is the whole of a `run --out`, from the cache."""


def write_data(folder: Path, width: int, height: int) -> None:
    def write(extension: str, text: str) -> None:
        (folder / f"{width}-{height}.{extension}").write_text(text)

    rows = [[(x * x + y * x + y) % 3 == 0 for x in range(width)] for y in range(height)]
    cities = range(1, int((width * height) ** 0.5))
    write("rle", "$\n".join("".join("bo"[cell] for cell in row) for row in rows) + "!")
    write("cells", "\n".join("".join(".O"[cell] for cell in row) for row in rows))
    write("json", json.dumps(rows))
    write(
        "tsp",
        f"DIMENSION: {len(cities)}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
        + "".join(f"{city} {city} {city * city % 997}\n" for city in cities),
    )


def box(code: str, width: int, height: int) -> str:
    sizes = f"let w = {width}; let h = {height}; let size = [w, h]; let n = w * h;"
    return f":::static\n{sizes}\n{code}\n:::\n\n"


def time_calls(orbium: str, folder: Path, case: tuple[str, str]) -> list[float]:
    code = (
        f"let x = {{ {case[0]} }};\n"
        f"for turn in 0..5 {{ time(`${{turn}}`, || {{ let made = {case[1]}; made }}); }}"
    )
    (folder / "page.md").write_text("".join(box(code, *shape) for shape in SHAPES.values()))
    command = [orbium, "run", "page.md", "--json", "--no-cache"]
    boxes = json.loads(subprocess.check_output(command, cwd=folder))["boxes"]
    return [min(found["timings"].values()) for found in boxes]


def time_saving(orbium: str, folder: Path, case: tuple[str, str]) -> list[float]:
    def run() -> float:
        start = time.perf_counter()
        command = [orbium, "run", "page.md", "--out", "out", "--clips", case[1]]
        cache = {"ORBIUM_CACHE": str(folder / "cache")}
        subprocess.check_output(command, cwd=folder, env=os.environ | cache)
        return time.perf_counter() - start

    times = []
    for shape in SHAPES.values():
        (folder / "page.md").write_text(box(f"show({case[0]});", *shape))
        times.append(min(run() for _ in range(3)))
    return times


def row(task: str, times: list[float]) -> str:
    cost = {
        shape: 1e9 * seconds / (width * height)
        for (shape, (width, height)), seconds in zip(SHAPES.items(), times, strict=True)
    }
    ratios = [cost[shape] / cost[other] for shape, other in {"55²": "256²", **BESIDE}.items()]
    cells = [task, f"{cost['256²']:.3g}", *(f"{ratio:.1f}" for ratio in ratios)]
    return f"| {' | '.join(cells)} |"


def table(orbium: str) -> Iterator[str]:
    """Markdown. The 256² column is in nanoseconds, and the others are ratios to `BESIDE`."""
    yield f"| task | ns at 256² | 55² | {' | '.join(BESIDE)} |"
    yield "|---|" + "--:|" * (len(BESIDE) + 2)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for shape in SHAPES.values():
            write_data(folder, *shape)
        yield from (row(task, time_calls(orbium, folder, case)) for task, case in CASES.items())
        yield from (row(task, time_saving(orbium, folder, case)) for task, case in SAVED.items())
