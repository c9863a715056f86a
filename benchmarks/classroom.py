"""A class on one server: how long a click takes alone, among 20 students, and beside one student's long work.

    python -m benchmarks.classroom

Each student has ALARM on the Explain page and clicks a random finding about every 3 s, so nearly every click is a new
question. A click is timed until the server has sent the bars, the answer and the whole heatmap, and has ended any
search that the page starts; a browser's painting comes on top (see `click.py`).
The long work is on the ANDES that pgmpy ships, and goes on for the whole of its round.
The last two columns are the cores in use; a busy machine spoils the times.
It fails if long work makes the class's median click take over a second, or if memory still grows in the last round.
"""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import psutil

import mapind_core as mi
from benchmarks.student import Student
from tests.browser.driver import serving

STUDENTS = 20
PAUSE = 3.0  # seconds between one student's clicks, on average
ROUND = 22.0  # seconds
SLOWEST = 1.0  # seconds, for the median
GROWTH = 1.15  # of memory in the last round, by when the caches are full
LINE = "{:<24}" + "{:>8}" * 7

ALARM = mi.example_workspace("alarm")
CLICKABLE = [name for name in ALARM.candidates if ALARM.network.discrete(name).table.min() > 0][:12]


def andes():
    network = mi.load(Path(find_spec("pgmpy").origin).parent / "utils/example_models/andes.bif.gz")
    leaves = [name for name in network.nodes if network.graph.in_degree(name) and not network.graph.out_degree(name)]
    evidence = {name: network.discrete(name).states[0] for name in leaves[-8:]}
    return mi.Workspace(network).observe(evidence).with_hypothesis([network[leaves[-1]].parents[0]])


def clicking(student, rng, end, pause):
    times, due = [], time.monotonic() + rng.uniform(0, pause)
    while max(due, time.monotonic()) < end:
        time.sleep(max(0, due - time.monotonic()))
        due = time.monotonic() + pause * rng.uniform(0.5, 1.5)
        node = ALARM.network.discrete(str(rng.choice(CLICKABLE)))
        times.append(student.click(node.name, str(rng.choice(node.states))))
    return times


def searching(student, end):
    while time.monotonic() < end:
        if offered := [key for key in student.widgets if key == "deepen" or key.startswith("resume-")]:
            student.press(offered[0])
        assert student.fragments or offered, "the search ended before the round did"
        student.wait()


def reporting(student, end):
    student.open("report")
    student.press("Make the report")
    while student.fragments and time.monotonic() < end:
        student.wait()
    assert student.fragments or "Download report" in student.widgets, "no report came"


def tabling(student, end):
    student.press("Sample rows from the network")
    assert student.fragments, "no table is being run"
    while student.fragments and time.monotonic() < end:
        student.wait()


LONG_WORK = [("search", "subsets", searching), ("report", "", reporting), ("table", "cases", tabling)]


def busy(url, workspace, page, work, end):
    """Do the work again and again, each time in a new tab."""
    while time.monotonic() < end:
        student = Student(url, workspace, page)
        with student.socket:
            work(student, end)


def processor_seconds(server):
    """Those used so far by the server, and by all other programs."""
    own, machine = sum(server.cpu_times()[:2]), psutil.cpu_times()
    return np.array([own, sum(machine) - machine.idle - own])


def measure(title, server, students, rng, seconds=ROUND, pause=PAUSE, long_work=None):
    """Print one round's line, and give its median click and the server's last size."""
    started, before, sizes = time.monotonic(), processor_seconds(server), []
    end = started + seconds
    with ThreadPoolExecutor(len(students) + 1) as pool:
        clicks = [pool.submit(clicking, student, rng.spawn(1)[0], end, pause) for student in students]
        others = [pool.submit(long_work, end)] if long_work else []
        while not all(future.done() for future in clicks + others):
            sizes.append(server.memory_info().rss / 1e6)
            time.sleep(0.1)
    times = [taken for future in clicks for taken in future.result()]
    for future in others:
        future.result()
    median, slow = np.percentile(times, [50, 95])
    own, rest = (processor_seconds(server) - before) / (time.monotonic() - started)
    memory = f"{max(sizes):.0f} MB", f"{sizes[-1]:.0f} MB"
    print(LINE.format(title, len(times), f"{median:.2f} s", f"{slow:.2f} s", *memory, f"{own:.2f}", f"{rest:.2f}"))
    return median, sizes[-1]


def main():
    rng, large = np.random.default_rng(0), andes()
    with tempfile.TemporaryDirectory() as folder, serving(folder) as url:
        server = psutil.Process().children()[0].children()[0]
        students = [Student(url, ALARM)]
        print(f"The server holds {server.memory_info().rss / 1e6:.0f} MB at the start.")
        print(LINE.format("", "clicks", "median", "95%", "peak", "end", "server", "others"))
        alone, _ = measure("one student", server, students, rng, seconds=6, pause=0.3)
        students += [Student(url, ALARM) for _ in range(STUDENTS - 1)]
        medians = [measure(f"{STUDENTS} students", server, students, rng)[0]]
        for name, page, work in LONG_WORK:
            long_work = partial(busy, url, large, page, work)
            median, size = measure(f"  and a {name} of ANDES", server, students, rng, long_work=long_work)
            medians.append(median)
        _, last = measure(f"{STUDENTS} students again", server, students, rng)
    print(f"The worst median is {max(medians) / alone:.1f} times a lone student's.")
    raise SystemExit(bool(max(medians) > SLOWEST or last > GROWTH * size))


if __name__ == "__main__":
    main()
