"""Fair machine learning with guarantees: the library under the fairkit course."""

from fairkit import bounds, metrics
from fairkit.certificate import Certificate, certify
from fairkit.datasets import Dataset, Split, load, read_table
from fairkit.encoders import FairTree, KMeansEncoder, ScoreEncoder, load_encoder, save_encoder
from fairkit.experiments.tuning import TargetMissed, Tuned, tune

__all__ = [
    "Certificate",
    "Dataset",
    "FairTree",
    "KMeansEncoder",
    "ScoreEncoder",
    "Split",
    "TargetMissed",
    "Tuned",
    "bounds",
    "certify",
    "load",
    "load_encoder",
    "metrics",
    "read_table",
    "save_encoder",
    "tune",
]
