"""Correction beside pycorrector, on the same size of model, in one run.

    pip install pycorrector
    python benchmarks/correcting.py RUN EXPORT

Every system runs in a process of its own. The text is from public sets that nothing was tuned on.
"""

import argparse
import json
import statistics
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import ZHSPELL, seconds, show, watch

SENTENCE = "下个星期我想跟朋友一起去图书官借几本书。"  # 20 characters
BACKBONE = "google-bert/bert-base-chinese"


def sample_texts():
    from zhspell.data.reading import Reader, Source

    def first(name, count):
        rows = Reader(Source(name, clean=name == "wikipedia"))
        return [row.source or row.target for row in rows][:count]

    documents = ["".join(first("wikipedia", 12)[start::2]) for start in (0, 1)]
    return {
        "queries": first("mcscset_test", 300),
        "sentences": first("sighan15", 320),
        "documents": documents,
    }


def load(system, model):
    """A function that corrects a list of texts."""
    if system.startswith("pycorrector"):
        return load_pycorrector(32 if system == "pycorrector, batched" else 1)
    if system.startswith("plain"):
        return load_plain(system, model)
    from zhspell import Corrector

    return Corrector.load(model).correct_many


def load_pycorrector(batch_size):
    from pycorrector import MacBertCorrector

    corrector = MacBertCorrector(BACKBONE)

    def correct(texts):
        for start in range(0, len(texts), batch_size):
            # With weights that were not fine-tuned its decoding can overrun, after the network ran.
            with suppress(IndexError):
                corrector.correct_batch(texts[start : start + batch_size])

    return correct


def load_plain(system, model):
    """The bare network with its full output layer, on batches of 16 sorted by length."""
    import torch
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(BACKBONE)
    if "ONNX" in system:
        from zhspell.inference.onnx_backend import open_session

        session = open_session(model)

        def logits(ids, mask):
            return session.run(None, {"ids": ids, "mask": mask})[0]
    else:
        from zhspell.networks.precision import fastest_dtype

        network = transformers.BertForMaskedLM.from_pretrained(BACKBONE, dtype=fastest_dtype("cpu"))

        @torch.inference_mode()
        def logits(ids, mask):
            return network(torch.from_numpy(ids), torch.from_numpy(mask)).logits

    def correct(texts):
        pieces = sorted((t[i : i + 126] for t in texts for i in range(0, len(t), 126)), key=len)
        for start in range(0, len(pieces), 16):
            batch = tokenizer(pieces[start : start + 16], padding=True, return_tensors="np")
            logits(batch.input_ids, batch.attention_mask).argmax(-1)

    return correct


def export_plain(file):
    import torch
    import transformers

    network = transformers.BertForMaskedLM.from_pretrained(BACKBONE, attn_implementation="eager")

    class Logits(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.network = network

        def forward(self, ids, mask):
            return self.network(ids, mask).logits

    example = torch.ones(2, 5, dtype=torch.long), torch.tensor([[1] * 5, [1, 1, 1, 0, 0]])
    axes = {name: {0: "batch", 1: "steps"} for name in ("ids", "mask")}
    options = {"input_names": list(axes), "dynamic_axes": axes, "opset_version": 20}
    torch.onnx.export(Logits().eval(), example, file, dynamo=False, **options)


def work(system, model, texts_file):
    """In the child: print a line at the first answer, then the figures."""
    correct = load(system, model)
    correct([SENTENCE])
    print(flush=True)
    samples = json.loads(Path(texts_file).read_bytes())
    figures = {kind: sum(map(len, t)) / seconds(correct, t) for kind, t in samples.items()}
    figures["latency ms"] = 1000 * statistics.median(
        seconds(correct, [SENTENCE]) for _ in range(21)
    )
    print(json.dumps(figures))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("run")
    parser.add_argument("export")
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        texts, plain, stream = (Path(folder, name) for name in ("texts.json", "plain.onnx", "text"))
        samples = sample_texts()
        texts.write_text(json.dumps(samples))
        watch([sys.executable, __file__, "export_plain", plain])
        systems = {
            "pycorrector": "",
            "pycorrector, batched": "",
            "plain ONNX Runtime fp32": plain,
            "plain PyTorch": "",  # in bf16, where the CPU has it
            "zhspell, run": args.run,
            "zhspell, export": args.export,
        }
        print("Characters a second by kind of text, then latency, start-up and memory")
        for system, model in systems.items():
            output, first, _, peak = watch([sys.executable, __file__, "work", system, model, texts])
            show(system, json.loads(output) | {"first answer s": first, "peak MB": peak})

        lines = "".join(f"{sentence}\n" for sentence in samples["sentences"])
        for name, text in {"1 line": SENTENCE, "sentences": lines, "ten times": 10 * lines}.items():
            stream.write_text(text, encoding="utf-8")
            _, _, total, peak = watch([*ZHSPELL, "correct", args.export, stream])
            speed = len(text.replace("\n", "")) / total
            show(f"zhspell correct, {name}", {"characters/s": speed, "s": total, "peak MB": peak})


if __name__ == "__main__":
    if sys.argv[1:2] in (["work"], ["export_plain"]):
        globals()[sys.argv[1]](*sys.argv[2:])
    else:
        main()
