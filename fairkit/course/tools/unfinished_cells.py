"""What a learner sees when a cell is stopped, refused, or run before the cells that it needs.

Such a cell ends with a sentence and no traceback. Its variables are deleted, so that no later cell
can show a partial result, or that of an earlier run, as new.
"""

import _thread
import dis
import linecache
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from types import CodeType, FrameType, TracebackType
from typing import Any

from IPython.core.getipython import get_ipython

from fairkit.course.tools.notices import Notice
from fairkit.support.errors import InputError

RUN_ABOVE = (
    "Click this cell, and choose Run → Run All Above Selected Cell (on Colab, Runtime → Run "
    "before). Then run this cell again."
)


def resume() -> None:
    """At a lesson's break: stop with an instruction if the kernel has not run the cells above."""
    if shell := get_ipython():
        watch(shell)
        if "set_up" not in shell.user_ns:
            raise Notice(f"This kernel has not run the cells above. {RUN_ABOVE}")


def assigned_names(code: CodeType) -> set[str]:
    """The variables that a cell makes anew: not its imports, nor any that it reads first."""
    assigned: set[str] = set()
    read: set[str] = set()
    for before, step in pairwise(dis.get_instructions(code)):
        if step.opname in ("LOAD_NAME", "LOAD_GLOBAL") and step.argval not in assigned:
            read.add(step.argval)
        elif step.opname in ("STORE_NAME", "STORE_GLOBAL") and "IMPORT" not in before.opname:
            assigned.add(step.argval)
    return assigned - read


class Watcher:
    """Follows the cells of one kernel. `deleted` has the cell that each lost name belongs to."""

    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.deleted: dict[str, str] = {}
        self._before: dict[str, Any] = {}
        # A library may turn Stop into another error, or swallow it, and leave no trace of it.
        self.stop: KeyboardInterrupt | None = None

    def before_cell(self, info: object) -> None:
        if hasattr(self.shell, "kernel") and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, self.on_stop)  # The kernel resets this for each cell.
        self._before, self.stop = dict(self.shell.user_ns), None
        self.deleted = {
            name: cell for name, cell in self.deleted.items() if name not in self._before
        }

    def on_stop(self, number: int, frame: FrameType | None) -> None:
        """Stop the cell's own code. An import must finish first, or its package stays broken."""
        callers = [caller for caller, _ in traceback.walk_stack(frame)]
        in_cell = any(caller.f_globals is self.shell.user_global_ns for caller in callers)
        if in_cell and not any("frozen importlib" in c.f_code.co_filename for c in callers):
            self.stop = KeyboardInterrupt()
            raise self.stop
        _stop_soon()

    def after_cell(self, result: Any) -> None:
        before, self._before, variables = self._before, {}, self.shell.user_ns
        if result and result.success and self.stop and not self._caught_by_cell(self.stop):
            # The library went on from an arbitrary point, so its result may be wrong.
            result.error_in_exec = self.stop
            self.show(KeyboardInterrupt, self.stop, None)
        if (error := getattr(result, "error_in_exec", None)) is None:
            return
        try:
            code = compile(self.shell.transform_cell(result.info.raw_cell), "cell", "exec")
        except SyntaxError:  # such as `await`, which only IPython allows here
            return
        # After a fault in their own code, a learner needs what the cell has made to look for it.
        debugging = self.explanation(error) is None
        for name in assigned_names(code):
            if not debugging or variables.get(name) is before.get(name):
                variables.pop(name, None)
                self.deleted[name] = f"[{result.execution_count}]"

    def _caught_by_cell(self, error: BaseException) -> bool:
        trace = error.__traceback__
        return trace is not None and trace.tb_frame.f_globals is self.shell.user_global_ns

    def explanation(self, error: BaseException) -> str | None:
        """What to say in place of this error's traceback, or None if that should be shown."""
        stop = next((e for e in _chain(error) if isinstance(e, KeyboardInterrupt)), None)
        if stop or self.stop:
            message = "Stopped. This cell has no result: run it again before you go on."
            if hasattr(stop, "study"):
                message += " The search's trials so far are in `fairkit.mobo.recent_studies()[-1]`."
            return message
        if isinstance(error, InputError):
            return str(error)
        if type(error) is not NameError or not error.name:
            return None
        frame, line = [*traceback.walk_tb(error.__traceback__)][-1]
        if frame.f_globals is not self.shell.user_global_ns:
            return None
        if cell := self.deleted.get(error.name):
            return (
                f"`{error.name}` has no value, because cell {cell}, which makes it, did not "
                "finish. Read what that cell says, and run it again. Then run the cells after it."
            )
        return (
            f"`{error.name}` has no value, in: "
            f"{linecache.getline(frame.f_code.co_filename, line).strip()}\n"
            "If you typed that name, check its spelling. Otherwise this kernel has not run the "
            f"cell that makes it. {RUN_ABOVE}"
        )

    def show(self, kind: type, error: BaseException, trace: TracebackType | None) -> None:
        message = self.explanation(error)
        shown = (kind, error, trace) if message is None else (Notice, Notice(message), None)
        self.shell.showtraceback(shown)


def _stop_soon() -> None:
    threading.Timer(0.05, _thread.interrupt_main).start()


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


@cache
def watch(shell: Any) -> Watcher:
    """Start to follow the cells of this IPython shell, once."""
    watcher = Watcher(shell)
    shell.events.register("pre_run_cell", watcher.before_cell)
    shell.events.register("post_run_cell", watcher.after_cell)
    shell.set_custom_exc((KeyboardInterrupt, Exception), lambda _, *e, **__: watcher.show(*e))
    # Python only prints an error that is raised in a destructor or a callback from C, and goes on.
    report = sys.unraisablehook
    sys.unraisablehook = lambda e: _stop_soon() if e.exc_type is KeyboardInterrupt else report(e)
    # Compiled code may print it through this hook first.
    show = shell.excepthook
    shell.excepthook = lambda kind, *rest: None if kind is KeyboardInterrupt else show(kind, *rest)
    # scikit-learn's networks answer Stop with this warning, and with a half-trained model.
    warnings.filterwarnings("error", "Training interrupted by user")
    return watcher
