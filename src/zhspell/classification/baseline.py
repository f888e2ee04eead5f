"""A fitted scikit-learn baseline as plain arrays, which need no pickle and outlive its versions."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save
from sklearn.feature_extraction.text import TfidfVectorizer

from zhspell.classification.card import LabelCard, ModelSettings
from zhspell.classification.preparation import Pieces
from zhspell.networks.folder import reading

type Arrays = dict[str, np.ndarray]


def make_vectorizer(settings: ModelSettings, **options: Any) -> TfidfVectorizer:
    sizes = 1, settings.ngrams
    return TfidfVectorizer(
        analyzer="char", ngram_range=sizes, sublinear_tf=True, dtype=np.float32, **options
    )


class Baseline:
    """`arrays` holds `topics` for LSI, and then either dense layers or trees."""

    def __init__(self, vectorizer: TfidfVectorizer, arrays: Arrays) -> None:
        self.vectorizer, self.arrays = vectorizer, arrays

    @classmethod
    def load(cls, file: Path, card: LabelCard) -> Baseline:
        with reading(file):
            arrays = load_file(file)
            ngrams = json.loads(arrays.pop("ngrams").tobytes())
            vectorizer = make_vectorizer(card.model, vocabulary=ngrams)
            vectorizer.idf_ = arrays.pop("idf")
        return cls(vectorizer, arrays)

    def save(self, file: Path) -> None:
        ngrams = json.dumps(self.vectorizer.get_feature_names_out().tolist()).encode()
        own = {"ngrams": np.frombuffer(ngrams, np.uint8), "idf": self.vectorizer.idf_}
        file.write_bytes(save({k: np.ascontiguousarray(v) for k, v in (self.arrays | own).items()}))

    def logits(self, texts: Sequence[Pieces]) -> np.ndarray:
        arrays = self.arrays
        features = self.vectorizer.transform(["".join(text) for text in texts])
        if "topics" in arrays:
            features = features @ arrays["topics"]
        if "hidden_weight" in arrays:
            features = np.maximum(features @ arrays["hidden_weight"] + arrays["hidden_bias"], 0)
        if "weight" in arrays:
            return features @ arrays["weight"] + arrays["bias"]
        sums = [self._sum_of_trees(features, label) for label in range(len(arrays["bias"]))]
        return np.stack(sums, axis=1) + arrays["bias"]

    def _sum_of_trees(self, features: Any, label: int) -> np.ndarray:
        """Each array is (trees, nodes). A leaf has -1 for its children."""
        names = "feature", "threshold", "children_left", "children_right", "value"
        feature, threshold, left, right, value = (self.arrays[name][label] for name in names)
        used, column = np.unique(feature.clip(min=0), return_inverse=True)
        table = features[:, used]
        table = table if isinstance(table, np.ndarray) else table.toarray()
        tree, text = np.arange(len(feature)), np.arange(len(table))[:, None]
        node = np.zeros((len(table), len(feature)), np.int64)
        for _ in range(feature.shape[1].bit_length() - 1):
            is_left = table[text, column[tree, node]] <= threshold[tree, node]
            child = np.where(is_left, left[tree, node], right[tree, node])
            node = np.where(child < 0, node, child)
        return value[tree, node].sum(1)
