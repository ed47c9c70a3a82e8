"""What a learner sees of a cell that is stopped, refused, or run too early."""

import os
from pathlib import Path

import pytest
from nbclient import NotebookClient
from nbformat import v4

from fairkit.course.tools import lab
from fairkit.course.tools.unfinished_cells import RUN_ABOVE

PRESS_STOP = "__import__('signal').raise_signal(2)"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs a cell in a kernel as `fairkit lab` starts it, and gives all the text that it shows."""
    client = NotebookClient(v4.new_notebook(), allow_errors=True)

    def run(code):
        client.nb.cells = [cell := v4.new_code_cell(code)]
        client.execute_cell(cell, 0)
        return "".join(
            "\n".join(o.get("traceback", []))
            + o.get("text", "")
            + o.get("data", {}).get("text/plain", "")
            for o in cell.outputs
        )

    start_up = Path(lab.__file__).with_name("lab_settings") / "kernel_startup.py"
    env = os.environ | {"PYTHONSTARTUP": str(start_up)}
    with client.setup_kernel(cwd=tmp_path_factory.mktemp("kernel"), env=env):
        run.new_kernel = [run(PRESS_STOP), run("tree.cells")]
        run.new_kernel.append(run("from fairkit.course import resume\nresume()"))
        assert run("import fairkit as fk\nfrom fairkit.course import set_up\nset_up()") == ""
        yield run


def test_a_new_kernel_says_what_to_do_before_anything_is_imported(run):
    stopped, too_early, at_break = run.new_kernel
    assert stopped.startswith("Stopped.") and "\n" not in stopped
    assert too_early.startswith("`tree` has no value, in: tree.cells") and RUN_ABOVE in too_early
    assert RUN_ABOVE in at_break and run("resume()") == ""


@pytest.mark.parametrize(
    ("fault", "words"),
    [(PRESS_STOP, "Stopped."), ("fk.load('adlt')", "Unknown"), ("typo", "`typo` has no value")],
)
def test_neither_an_old_nor_a_partial_result_outlives_its_cell(run, fault, words):
    run("rows, best, kept = [1, 2], 'old', 1")
    shown = run(f"import math\nrows = [1]\nkept += 1\n{fault}\nbest = 'new'")
    assert shown.startswith(words) and "Traceback" not in shown
    for name in ("rows", "best"):
        assert "which makes it, did not finish" in run(f"summary = {name}")
    assert run("kept, math.floor(1.5)") == "(2, 1)"
    assert run("best = 'new'") + run("best") == "'new'"


def test_a_fault_of_ones_own_keeps_its_traceback_and_what_led_to_it(run):
    run("share = 0.5")
    assert "Traceback" in run("people = 0\nshare = 1 / people")
    assert run("people") == "0" and "did not finish" in run("share")


def test_stop_waits_for_an_import(run):
    run(f"open('slow.py', 'w').write({f'{PRESS_STOP}; whole = True'!r})")
    run("import importlib, time\nimportlib.invalidate_caches()")
    assert run("import slow\nfor _ in range(999): time.sleep(0.01)").startswith("Stopped.")
    assert run("slow.whole") == "True"


def test_stop_is_not_lost_in_a_destructor(run):
    run(f"import time\nclass Thing:\n    def __del__(self): {PRESS_STOP}")
    assert run("Thing();\nfor _ in range(999): time.sleep(0.01)").startswith("Stopped.")


def test_a_library_cannot_swallow_stop_but_the_learner_may_catch_it(run):
    swallowing = f"try: {PRESS_STOP}\nexcept BaseException: pass"
    assert run(f"exec({swallowing!r}, {{}})\nhalf_done = 1").startswith("Stopped.")
    assert "did not finish" in run("half_done")
    assert run(f"{swallowing}\nwent_on = 1") + run("went_on") == "1"


def test_a_stopped_network_is_not_taken_for_a_trained_one(run):
    run(f"""
from sklearn.neural_network import MLPClassifier
class Stopped(MLPClassifier):
    def _backprop(self, *_): {PRESS_STOP}
""")
    assert run("model = Stopped().fit([[0], [1]], [0, 1])").startswith("Stopped.")
    assert "did not finish" in run("model")


def test_a_stopped_search_says_where_its_trials_are(run):
    shown = run(f"""
from fairkit import mobo
tried = []
def objective(x):
    if len(tried) == 2:
        {PRESS_STOP}
    tried.append(x)
    return dict(a=x, b=-x)
mobo.optimize(objective, dict(x=mobo.Real(0, 1)), dict(a=0, b=-1), progress=False)
""")
    assert shown.startswith("Stopped.") and "recent_studies" in shown
    assert run("len(mobo.recent_studies()[-1].history)") == "2"


def test_torchs_warning_about_botorchs_imports_is_hidden(run):
    text = "`torch.jit.script` is deprecated. Please switch to `torch.compile`."
    assert run(f"import warnings\nwarnings.warn({text!r}, FutureWarning)") == ""
