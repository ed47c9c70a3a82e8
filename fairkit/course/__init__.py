"""What the lessons need beyond the library: checked exercises, explorers and progress."""

from fairkit.course.checking import check, require_all_passed
from fairkit.course.display import set_up
from fairkit.course.exploring import explore
from fairkit.course.record import progress

__all__ = ["check", "explore", "progress", "require_all_passed", "set_up"]
