"""Each lesson's and workshop's time and peak memory on one core, Jupyter server included (Linux).

python benchmarks/lessons.py [NN ...]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
import psutil
import requests
from jupyter_client import BlockingKernelClient

from fairkit.course.tools.catalogue import Lesson, all_lessons, all_workshops, find_lesson

LIMITS = {"seconds": 60, "megabytes": 1000, "redraw_seconds": 0.5}

# Run in the lesson's kernel: the slowest redraw, with each control at each of its ends.
REDRAW = """
import timeit
from fairkit.course.explorers import controls

slowest = 0
for make in controls.of_lesson("{number}").values():
    explorer = make()
    for control in explorer.controls.values():
        for end in (0, -1):
            if hasattr(control, "options"):
                move = lambda: setattr(control, "index", end % len(control.options))
            else:
                move = lambda: setattr(control, "value", not control.value)
            slowest = max(slowest, timeit.timeit(move, number=1))
"""


def peak_megabytes(server: psutil.Process) -> float:
    """The sum of the peaks of the server and its kernel, which is at least their joint peak."""
    total = 0
    for process in [server, *server.children(recursive=True)]:
        status = Path(f"/proc/{process.pid}/status").read_text(encoding="utf-8")
        total += int(status.partition("VmHWM:")[2].split()[0])
    return total * 1024 / 1e6


def execute(client: BlockingKernelClient, code: str, **expressions: str) -> dict:
    reply = client.execute_interactive(
        code, user_expressions=expressions, output_hook=lambda message: None
    )["content"]
    if reply["status"] != "ok":
        raise RuntimeError("\n".join(reply["traceback"]))
    return reply["user_expressions"]


def measure(lesson: Lesson, server: psutil.Process, home: Path) -> dict[str, float]:
    """Run the solved copy in a new kernel. Its time counts from the kernel's start."""
    info = json.loads(next(home.glob("jpserver-*.json")).read_bytes())
    kernels, token = f"{info['url']}api/kernels", {"token": info["token"]}
    start = time.perf_counter()
    kernel = requests.post(kernels, params=token).json()["id"]
    client = BlockingKernelClient()
    client.load_connection_file(str(home / f"kernel-{kernel}.json"))
    client.start_channels()
    client.wait_for_ready()
    for cell in json.loads(lesson.solved_copy.read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            execute(client, "".join(cell["source"]))
    figures = {"seconds": time.perf_counter() - start, "megabytes": peak_megabytes(server)}
    # The workshops have no explorers of their own.
    if lesson.name in [each.name for each in all_lessons()]:
        found = execute(client, REDRAW.format(number=lesson.number), slowest="slowest")
        figures["redraw_seconds"] = float(found["slowest"]["data"]["text/plain"])
    client.stop_channels()
    requests.delete(f"{kernels}/{kernel}", params=token)
    return figures


def main(names: list[str]) -> None:
    psutil.Process().cpu_affinity(psutil.Process().cpu_affinity()[-1:])
    lessons = [find_lesson(name) for name in names] or [*all_lessons(), *all_workshops()]
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        server = psutil.Popen(
            [sys.executable, "-m", "jupyterlab", "--ip=127.0.0.1", "--allow-root", "--no-browser"],
            cwd=home,
            env=os.environ | {"JUPYTER_RUNTIME_DIR": folder},
            stderr=subprocess.DEVNULL,
        )
        try:
            while not list(home.glob("jpserver-*-open.html")):
                if server.poll() is not None:
                    sys.exit("JupyterLab did not start. Try `fairkit doctor`.")
                time.sleep(0.2)
            table = pd.DataFrame({each.name: measure(each, server, home) for each in lessons}).T
        finally:
            server.terminate()
            server.wait()
    print(table.round({"seconds": 1, "megabytes": 0, "redraw_seconds": 2}).to_string())
    for column, worst in table.max().items():
        print(f"{'met' if worst < LIMITS[column] else 'MISSED'}: {column} under {LIMITS[column]}")


if __name__ == "__main__":
    main(sys.argv[1:])
