"""All that the saved encoders and the pickles of earlier releases need in order to open."""

import sys
import warnings
from collections.abc import Iterable
from functools import partial
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from fairkit.certificate import Certificate
from fairkit.datasets.fingerprint import Fingerprint
from fairkit.encoders import CellEncoder, FairTree, rules
from fairkit.encoders.boosting import Booster, Trees
from fairkit.encoders.columns import Column
from fairkit.encoders.coordinates import Coordinates
from fairkit.encoders.growth import Nodes
from fairkit.encoders.headings import Headings
from fairkit.encoders.merging import MergedNodes
from fairkit.encoders.score_columns import GroupModel, Scores
from fairkit.encoders.splits import Question
from fairkit.encoders.state import untagged
from fairkit.support.errors import CertificateWarning

Stored = dict[str, Any]

# ---- Saved encoders of versions 1 and 2


def learnt_in_version_2(stored: Stored) -> dict[str, Any]:
    """The attributes of a fitted encoder, from the "encoder" of a file of version 1 or 2."""
    columns, seen = [_column(*parts) for parts in stored["columns"]], stored["fingerprint"]
    hashes = (np.frombuffer(bytes.fromhex(seen[part]), ">u8") for part in ("labels", "values"))
    labels, values = (each.astype(np.uint64) for each in hashes)
    learnt = {
        "columns_": columns,
        "feature_names_in_": np.fromiter(untagged(stored["input_names"]), dtype=object),
        "n_features_in_": len(stored["input_names"]),
        "named_input_": stored["named_input"],
        "classes_": pd.Series(untagged(stored["labels"])).to_numpy(),
        "groups_": untagged(stored["groups"]),
        "positive_": untagged(stored["positive"]),
        "fingerprint_": Fingerprint(labels, values, seen["positional"]),
    }
    if clusters := stored.get("clusters"):
        scaling, axes = _by_column(clusters["scaling"], float), _by_column(clusters["axes"], int)
        learnt |= {f"{name}_": _floats(clusters[name]) for name in ("centres", "typical")}
        counts = np.array(clusters["counts"])
        return learnt | {"coordinates_": Coordinates(scaling, axes), "cell_counts_": counts}
    if scores := stored.get("scores"):
        models = [GroupModel(**g | {"model": _booster(g["model"])}) for g in scores["leans"]]
        label_model = _booster(scores["label_model"])
        learnt["scores_"] = Scores(label_model, models, _floats(scores["prices"]))
    if "grown" in stored:
        headed = [(columns[j], tuple(texts)) for j, texts in stored["headings"]]
        learnt["headings_"] = [Headings(c.name, "category", texts, source=c) for c, texts in headed]
        learnt["trees_"] = [_tree(tree) for tree in stored["grown"]]
    nodes = _tree(stored["tree"])
    return learnt | {"nodes_": nodes, "cell_counts_": nodes.cell_counts()}


def _column(name: Any, kind: str, categories: list[Any], has_missing: bool, *more: Any) -> Column:
    precision, missing = more or (None, ())  # Version 1 has neither.
    known = tuple(untagged(categories))
    return Column(untagged(name), kind, known, has_missing, precision, tuple(missing))


def _tree(stored: Stored) -> Nodes:
    splits = [
        (node, Question(column, untagged(threshold), tuple(categories)))
        for node, column, threshold, categories in stored["splits"]
    ]
    parts = splits, np.array(stored["counts"]), _floats(stored["typical"])
    return MergedNodes(*parts, np.array(stored["cells"])) if "cells" in stored else Nodes(*parts)


def _booster(stored: Stored) -> Booster:
    types: dict[str, type] = dict.fromkeys(["roots", "column", "left", "right"], int)
    types |= {"number": float, "missing_left": bool}
    arrays: Stored = {name: np.array(stored[name], dtype) for name, dtype in types.items()}
    return Booster(_by_column(stored["rates"], float), Trees(float(stored["baseline"]), **arrays))


def _floats(listed: Any) -> np.ndarray:
    return np.array(listed, dtype=float)  # NaN and infinity are stored as text.


def _by_column(stored: Stored, dtype: type) -> dict[int, np.ndarray]:
    return {int(j): np.array(stored[j], dtype=dtype) for j in sorted(stored, key=int)}


# ---- Their certificates

# Earlier releases went on with a caution at copied rows, people who recur, and shifted rows.
_VOIDING = (
    "Do not rely on this bound",
    "If it names people, some occur more than once",
    "The bound holds only for rows like the held-out ones",
)


def voiding_cautions(record: Any) -> list[str]:
    """The cautions by which an older certificate's `record` says that its claim may be false."""
    saved = record.get("warnings") if isinstance(record, dict) else None
    texts = map(str, saved) if isinstance(saved, list) else ()
    return [text for text in texts if any(sign in text for sign in _VOIDING)]


def targets_of(record: Stored) -> dict[str, float]:
    """The targets in a certificate's `record`. An older one could have only a `max_bound`."""
    older = {"max_bound": record["max_bound"]} if record.get("max_bound") else {}
    return record.get("targets", older)


def describes_another(record: Any, encoder: CellEncoder) -> bool:
    """Whether an older certificate's `record` has another fit's settings, cells or rules.

    Files of version 1, and pickles, were written with no check that it was the encoder's own.
    """
    if not isinstance(record, dict):
        return False
    wordings: list[list[str]] = [encoder.describe()]
    if isinstance(encoder, FairTree):
        wordings.append(_version_1_rules(encoder.nodes_, encoder.columns_))
    own = [("gamma", float, getattr(encoder, "gamma", None)), ("cells", int, encoder.n_cells_)]
    # A user's own dict may have these keys in another form, which is no evidence.
    differs = any(isinstance(record.get(key), kind) and record[key] != x for key, kind, x in own)
    return differs or (isinstance(record.get("rules"), list) and record["rules"] not in wordings)


def with_digest(extra: Stored, encoder: CellEncoder) -> Stored:
    """An older `extra` of this encoder, whose audit's record then has the present digest."""
    record = extra.get("certificate")
    if isinstance(record, dict) and ("state_digest" in record or "held_out_rows" in record):
        return extra | {"certificate": record | {"state_digest": encoder.state_digest()}}
    return extra


def _version_1_rules(nodes: Nodes, columns: list[Column]) -> list[str]:
    """What `FairTree.describe` gave in the first release."""
    texts = []
    for path in rules.paths_of(nodes):
        about = {q.column: [a for a in path if a[0].column == q.column] for q, _ in path}
        parts = [_version_1_condition(columns[j], answers) for j, answers in about.items()]
        texts.append("; and ".join(parts) or "everyone")
    return texts


def _version_1_condition(column: Column, answers: rules.Path) -> str:
    if not column.is_category:
        return rules.interval(column, answers, exact=False)
    inside = known = set(range(len(column.categories) + column.has_missing))
    for question, passed in answers:
        inside = inside & set(question.categories) if passed else inside - set(question.categories)
    verb, codes, more = "is", inside, []
    if not any(passed for _, passed in answers):
        if len(known - inside) <= len(inside) + 1:
            verb, codes = "is not", known - inside
        else:
            more = ["unseen in training"]
    *first, last = [*(rules.value_text(column, code) for code in sorted(codes)), *more]
    return f"{column.name} {verb} " + (f"{', '.join(first)} or {last}" if first else last)


# ---- Pickles

# For each module that a pickle may name and that is gone: where its classes are now.
MOVED = {
    "fairkit.audit": {"Audit": "fairkit.report:Audit"},
    "fairkit.encoders.identity": {"SavedExtra": "collections:OrderedDict"},
    "fairkit.encoders.score": {"ScoreEncoder": "fairkit:ScoreEncoder"},
    "fairkit.encoders.scores": {"Lean": f"{__name__}:GroupModel", "Scores": f"{__name__}:_Scores"},
    "fairkit.experiments.tuning": {"Tuned": "fairkit:Tuned"},
    "fairkit.rivals.features": {"SparseFeatures": "fairkit.rivals.sparse_input:SparseFeatures"},
}


def _moved(module: str, name: str) -> Any:
    if name not in MOVED[module]:
        raise AttributeError(f"{module} remains only for pickles, and has no {name}.")
    return resolve_name(MOVED[module][name])


for _module in MOVED:
    sys.modules[_module] = ModuleType(_module)
    vars(sys.modules[_module])["__getattr__"] = partial(_moved, _module)


class _Scores:
    """The first release's `Scores`, which had other names for the same fields."""

    def __setstate__(self, stored: Stored) -> None:
        self.__dict__.update(zip(Scores.__match_args__, stored.values(), strict=True))
        self.__class__ = Scores  # type: ignore[assignment]


class _Refitted:
    """A `Tuned` or `Audit` without its certificate, which was about an earlier fit."""

    def __repr__(self) -> str:
        return "This result has no certificate, since its encoder was fitted again."


class _Void:
    """A certificate, or a result, whose own `cautions` make its claim void. It only holds data."""

    cautions: list[str]

    def __repr__(self) -> str:
        return " ".join(["This pickled certificate is void: certify again.", *self.cautions])


def _void_if_cautioned(thing: Any, cautions: Iterable[str]) -> None:
    if voiding := voiding_cautions({"warnings": list(cautions)}):
        object.__setattr__(thing, "__class__", _Void)
        data = {name: value for name, value in vars(thing).items() if not name.startswith("_")}
        thing.__dict__ = data | {"cautions": voiding}  # The rest was computed by its methods.
        warnings.warn(repr(thing), CertificateWarning, stacklevel=1)


def _unpickle_certificate(certificate: Certificate, stored: Stored) -> None:
    vars(certificate).update(stored)
    _void_if_cautioned(certificate, certificate.cautions)


def unpickle_result(result: Any, stored: Stored) -> None:
    """An older `Tuned` or `Audit` has a `digest` only if its encoder had changed since."""
    result.__dict__.update({k: v for k, v in stored.items() if k not in ("digest", "doubt")})
    if hasattr(stored.get("data"), "kept"):  # A file's rows all had labels then.
        vars(result.data).setdefault("all_kept", result.data.kept)
        _void_if_cautioned(result.certificate, result.data.cautions)
    _void_if_cautioned(result, result.certificate.cautions)
    if stored.get("digest"):
        del result.__dict__["certificate"]
        object.__setattr__(result, "__class__", _Refitted)


def _unpickle_encoder(encoder: CellEncoder, stored: Stored) -> None:
    """Before version 3, the pickle of an encoder held its attributes as they were."""
    if "fairkit-encoder" in stored:
        return _unpickle_versioned(encoder, stored)
    encoder.__dict__.update(stored)
    if "extra_" in stored:
        extra = dict(stored["extra_"])
        if "cell_counts_" not in stored or describes_another(extra.get("certificate"), encoder):
            extra.pop("certificate", None)
        encoder.extra_ = with_digest(extra, encoder)


_unpickle_versioned = CellEncoder.__setstate__
CellEncoder.__setstate__ = _unpickle_encoder  # type: ignore[assignment]
Certificate.__setstate__ = _unpickle_certificate  # type: ignore[attr-defined]
