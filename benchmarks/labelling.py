"""Labelling: how a run grows with the labels, and prediction beside scikit-learn's.

python benchmarks/labelling.py scale [--models cnn linear] [--labels 50 200 800]
python benchmarks/labelling.py predict RUN…    # runs on cail_divorce
"""

import argparse
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measuring import ZHSPELL, seconds, show, watch

TEXTS = 8000
PIPELINE_COMMAND = """
import joblib, sys
print(joblib.load(sys.argv[1]).predict(open(sys.argv[2], encoding="utf-8").readlines()).sum())
"""


def generate(file, labels):
    """Texts of random characters, with a two-character word for each of their labels."""
    rng, characters = np.random.default_rng(0), np.array(list(map(chr, range(0x4E00, 0x5A00))))
    words = ["".join(pair) for pair in rng.choice(characters, (labels, 2))]
    frequency = 1 / np.arange(10, labels + 10)
    with file.open("w", encoding="utf-8") as output:
        for _ in range(TEXTS):
            chosen = set(rng.choice(labels, 3, p=frequency / frequency.sum()).tolist())
            parts = rng.permutation([*rng.choice(characters, 14), *(words[n] for n in chosen)])
            print(json.dumps({"text": "".join(parts), "labels": list(chosen)}), file=output)


def score(labels):
    """The thresholds and every metric, as a run finds them."""
    from zhspell.classification.scores import Outcome
    from zhspell.classification.settings import ThresholdSettings

    rng = np.random.default_rng(0)
    truth = rng.random((TEXTS, labels)) < 0.01
    outcome = Outcome(0.3 * truth + 0.7 * rng.random(truth.shape), truth, False, 1.0)

    def work():
        thresholds = outcome.choose_thresholds(ThresholdSettings("per_label"))
        outcome.averages(thresholds), outcome.by_label(thresholds), outcome.ranking_scores()

    return seconds(work)


def scale(args, folder):
    for labels in args.labels:
        table = folder / f"{labels}.jsonl"
        generate(table, labels)
        for model in args.models:
            run = folder / f"{model}-{labels}"
            data = "data=labelled", f"data.train={table}", "data.fold=0", "threshold=per_label"
            options = f"model={model}", "logger=none", f"hydra.run.dir={run}"
            _, _, total, peak = watch([*ZHSPELL, "train", *data, *options])
            f1 = json.loads((run / "metrics.json").read_bytes())["test/mean_f1"]
            show(f"{model}, {labels} labels", {"s": total, "peak MB": peak, "mean F1": 100 * f1})
    for labels in args.labels:  # last, since a child's peak starts at its parent's
        show(f"scoring, {labels} labels", {"s": score(labels)})


def fit_pipeline():
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.pipeline import make_pipeline

    from zhspell.classification.scores import indicators

    splits = splits_of("cail_divorce")
    pipeline = make_pipeline(
        TfidfVectorizer(analyzer="char", ngram_range=(1, 2), sublinear_tf=True, min_df=2),
        OneVsRestClassifier(LogisticRegression(alpha=0.1, class_weight="balanced")),
    )
    truth = indicators([example.labels for example in splits.train], splits.labels)
    return pipeline.fit([example.text for example in splits.train], truth)


def splits_of(name):
    from zhspell.classification.settings import DataSettings
    from zhspell.classification.splits import load_splits

    settings = DataSettings(train=name)
    return load_splits(settings, settings.readers())


def predict(args, folder):
    import joblib

    from zhspell import Classifier

    pipeline, saved = fit_pipeline(), folder / "pipeline.joblib"
    joblib.dump(pipeline, saved)
    texts = [example.text for example in splits_of("cail_labor").train]
    systems = {"scikit-learn": (pipeline.predict, [sys.executable, "-c", PIPELINE_COMMAND, saved])}
    for run in args.runs:
        classifier = Classifier.load(run)
        systems[classifier.card.model.name] = classifier.classify_many, [*ZHSPELL, "classify", run]
    for name, (function, command) in systems.items():
        many = texts[:400] if name.startswith("bert") else texts
        characters = sum(map(len, many))
        figures = {
            "Python, characters/s": characters / seconds(function, many),
            "one text, ms": 1000 * np.median([seconds(function, [text]) for text in texts[:51]]),
        }
        for size, lines in {"one text": texts[:1], f"{len(many)} texts": many}.items():
            (folder / "texts.txt").write_text("\n".join(lines), encoding="utf-8")
            figures[f"command, {size}, s"] = watch([*command, folder / "texts.txt"])[2]
        show(name, figures)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = parser.add_subparsers(required=True)
    scaling, predicting = commands.add_parser("scale"), commands.add_parser("predict")
    scaling.add_argument("--models", nargs="+", default=["cnn", "linear"])
    scaling.add_argument("--labels", nargs="+", type=int, default=[50, 200, 800])
    scaling.set_defaults(measure=scale)
    predicting.add_argument("runs", nargs="+")
    predicting.set_defaults(measure=predict)
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        args.measure(args, Path(folder))


if __name__ == "__main__":
    main()
