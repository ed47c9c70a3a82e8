"""Fair machine learning with guarantees: the library under the fairkit course."""

from fairkit import bounds, metrics
from fairkit.certificate import Certificate, certify
from fairkit.datasets import Dataset, Split, load
from fairkit.encoders import FairTree, KMeansEncoder, ScoreEncoder

__all__ = [
    "Certificate",
    "Dataset",
    "FairTree",
    "KMeansEncoder",
    "ScoreEncoder",
    "Split",
    "bounds",
    "certify",
    "load",
    "metrics",
]
