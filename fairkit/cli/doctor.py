"""`fairkit doctor`: does this set-up run the course, and if not, what would mend it?"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any

import fairkit as fk
from fairkit.cli.options import new_command

_PIP = f'"{sys.executable}" -m pip install'
_FORCE = f"{_PIP} --force-reinstall --no-deps"
_WITHOUT_TORCH = "Lessons 00 to 05 work without them."
_NEW_KERNEL = f'Run "{sys.executable}" -m ipykernel install --user, for Jupyter to use this Python.'
_REINSTALL = "Install fairkit again in a new environment."


def add_to(commands: Any) -> None:
    new_command(commands, doctor)


def doctor(arguments: argparse.Namespace) -> int:
    """Check that this set-up can run the course."""
    print(f"Python {sys.version.split()[0]} at {sys.executable}")
    problems = 0
    for name, test, mend in _CHECKS:
        try:
            test()
            print(f"ok       {name}", flush=True)
        except Exception as error:  # Whatever goes wrong is the finding.
            problems += 1
            print(f"PROBLEM  {name}: {error}\n         {mend}", flush=True)
    if problems:
        print("\nMend the first problem, and run `fairkit doctor` again.")
        return 1
    print("\nEverything works. Start with `fairkit lab`.")
    return 0


def _packages() -> None:
    from packaging.requirements import Requirement

    needed = [Requirement(line) for line in metadata.requires("fairkit") or []]
    wrong = [
        f'"{each}"'
        for each in needed
        if not each.marker and not each.specifier.contains(_version(each.name), prereleases=True)
    ]
    if wrong:
        raise RuntimeError(f"missing, or in the wrong version: {' '.join(wrong)}")


def _version(package: str) -> str:
    return next((found.version for found in metadata.distributions(name=package)), "0")


def _certificate() -> None:
    split = fk.load("adult").split()
    tree = fk.FairTree().fit(split.train.X, split.train.y, sensitive_features=split.train.s)
    if not 0.05 < (bound := fk.certify(tree, split).bound) < 0.12:
        raise RuntimeError(f"the bound is {bound:.3f}, and should be about 0.08")


def _search() -> None:
    # In another process, because a torch that does not fit the machine can crash Python.
    done = subprocess.run([sys.executable, "-c", "import botorch"], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError((done.stderr.strip() or "Python crashed").splitlines()[-1])


def _sliders() -> None:
    from jupyter_core.paths import jupyter_path

    extensions = jupyter_path("labextensions", "@jupyter-widgets", "jupyterlab-manager")
    if not any(Path(folder).is_dir() for folder in extensions):
        raise RuntimeError("JupyterLab lacks the extension for widgets")


def _kernel() -> None:
    from jupyter_client.manager import start_new_kernel

    manager, client = start_new_kernel(kernel_name="python3", stderr=subprocess.DEVNULL)
    try:
        code = "import fairkit.course"
        reply = client.execute_interactive(code, timeout=120, output_hook=lambda message: None)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    if reply["content"]["status"] != "ok":
        raise RuntimeError(reply["content"].get("evalue", "it stopped"))


def _writing() -> None:
    tempfile.TemporaryFile(dir=".").close()


_CHECKS: list[tuple[str, Callable[[], None], str]] = [
    ("packages", _packages, f"Run {_PIP} with those names, quotes included."),
    ("a certificate for the bundled data", _certificate, _REINSTALL),
    ("torch and BoTorch", _search, f"Run {_FORCE} torch botorch==0.17.2. {_WITHOUT_TORCH}"),
    ("sliders", _sliders, f"Run {_FORCE} jupyterlab_widgets."),
    ("a notebook kernel that finds fairkit", _kernel, _NEW_KERNEL),
    ("writing in this folder", _writing, "Change to a folder of your own, such as Documents."),
]
