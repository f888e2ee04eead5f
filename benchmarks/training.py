"""Training speed beside the usual loop, in real (unpadded) characters a second.

    python benchmarks/training.py [--data sighan_train] [--characters 12000]

Both sides train every layer and the embeddings of one backbone, on the same data. Each runs in a
process of its own, so that peak memory is its own too. On a GPU, that memory is the GPU's, and
the usual loop runs in bf16.
"""

import argparse
import random
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

WARM_UP = 0.15  # the share of each side's steps that is not timed


def usual_loop(args):
    """BertForMaskedLM, shuffled batches of 32 padded to the longest, the full output layer."""
    import torch
    import transformers

    from zhspell.data.gold import read_gold
    from zhspell.data.reading import Reader, Source

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    device = "cuda" if torch.cuda.is_available() else "cpu"
    tokenizer = transformers.AutoTokenizer.from_pretrained(args.backbone)
    model = transformers.BertForMaskedLM.from_pretrained(args.backbone).to(device).train()
    optimizer = torch.optim.AdamW(model.parameters(), lr=5e-5)
    pairs = read_gold([Reader(Source(args.data))], unequal_as_misses=False).pairs
    random.Random(0).shuffle(pairs)
    options = {"is_split_into_words": True, "padding": True, "return_tensors": "pt"}
    marks = [(0, 0.0)]
    for step in range(args.usual_steps):
        batch = pairs[32 * step : 32 * step + 32]
        inputs = tokenizer([list(pair.source) for pair in batch], **options).to(device)
        labels = tokenizer([list(pair.target) for pair in batch], **options).input_ids.to(device)
        with torch.autocast(device, torch.bfloat16, enabled=device == "cuda"):
            loss = model(**inputs, labels=labels.masked_fill(inputs.attention_mask == 0, -100)).loss
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        loss.item()
        marks.append((marks[-1][0] + sum(len(pair.source) for pair in batch), time.perf_counter()))
    return result(marks[1:])


def zhspell_loop(args, *overrides):
    """The real Trainer, LightningModule and DataModule."""
    from omegaconf import OmegaConf
    from pytorch_lightning.callbacks import LambdaCallback

    from zhspell.data.settings import open_readers
    from zhspell.training.assembly import assemble
    from zhspell.training.fitting import make_trainer
    from zhspell.training.overrides import compose
    from zhspell.training.run_folder import RunFolder
    from zhspell.training.settings import Settings

    shared = (
        f"data.train={args.data}",
        f"model.backbone={args.backbone}",
        f"budget={args.characters}",
        f"trainer.precision={args.precision}",
    )
    settings = Settings.from_config(
        OmegaConf.to_container(compose([*shared, *overrides]), resolve=True)
    )
    module, data = assemble(settings, open_readers(settings.data))
    marks = []

    def mark(trainer, module, outputs, batch, step):
        outputs["loss"].item()
        marks.append((sum(data.characters[: step + 1]), time.perf_counter()))

    with TemporaryDirectory() as folder:
        trainer = make_trainer(settings.trainer | {"limit_val_batches": 0}, RunFolder(Path(folder)))
        trainer.callbacks = [LambdaCallback(on_train_batch_end=mark)]
        trainer.fit(module, data)
    return result(marks)


def result(marks):
    import torch

    (first, start), (last, end) = marks[int(WARM_UP * len(marks))], marks[-1]
    host_bytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    peak_bytes = torch.cuda.max_memory_allocated() if torch.cuda.is_available() else host_bytes
    return (last - first) / (end - start), peak_bytes / 2**30


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", default="sighan_train", help="pairs: a file or a public set")
    parser.add_argument("--backbone", default="google-bert/bert-base-chinese")
    parser.add_argument("--characters", type=int, default=12_000, help="for each zhspell row")
    parser.add_argument("--usual-steps", type=int, default=5)
    parser.add_argument("--precision", default="auto", help="for the zhspell rows")
    # The default has about as many sentences to a step as the usual loop.
    parser.add_argument("--large-batch", type=int, default=1536, help="in tokens")
    args = parser.parse_args()
    everything = "model.frozen_share=0", "model.freeze_embeddings=false"
    large = f"data.batch_tokens={args.large_batch}"
    rows = {
        "usual loop": (usual_loop, args),
        "bert, all layers": (zhspell_loop, args, "model=bert", *everything),
        "soft_masked, all layers": (zhspell_loop, args, "model=soft_masked", *everything),
        "the same, in large batches": (zhspell_loop, args, "model=soft_masked", *everything, large),
        "soft_masked, default": (zhspell_loop, args, "model=soft_masked"),
    }
    print(f"{'':<28}{'characters/s':>14}{'speed-up':>10}{'peak GB':>9}")
    usual = None
    for name, call in rows.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            speed, memory = process.submit(*call).result()
        usual = usual or speed
        print(f"{name:<28}{speed:>14,.0f}{speed / usual:>9.1f}×{memory:>9.1f}", flush=True)


if __name__ == "__main__":
    main()
