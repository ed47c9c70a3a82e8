"""Fair machine learning with guarantees: the library under the fairkit course."""

from fairkit import bounds, metrics
from fairkit.datasets import Dataset, Split, load

__all__ = ["Dataset", "Split", "bounds", "load", "metrics"]
