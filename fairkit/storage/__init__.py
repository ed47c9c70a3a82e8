"""Saved encoders, and what the files and pickles of earlier releases need in order to open."""

from fairkit.storage.encoder_file import load_encoder, save_encoder
from fairkit.storage.saved_encoder import SavedEncoder, Snapshot

__all__ = ["SavedEncoder", "Snapshot", "load_encoder", "save_encoder"]
