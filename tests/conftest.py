import os
import shutil

import pytest
from hypothesis import settings
from support import OPENINGS, SENTENCES, TYPOS, pairs, training_once, write_pairs

os.environ |= {"WANDB_MODE": "offline", "WANDB_X_DISABLE_MACHINE_INFO": "true"}
os.environ |= {"HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1"}
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("public_data") and not os.environ.get("ZHSPELL_DATA"):
        pytest.skip("ZHSPELL_DATA is not set")
    if item.get_closest_marker("backbone"):
        from huggingface_hub import try_to_load_from_cache

        if not try_to_load_from_cache("google-bert/bert-base-chinese", "model.safetensors"):
            pytest.skip("the backbone has not been downloaded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["ZHSPELL_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def backbone(tmp_path_factory):
    """A tiny random BERT, saved as Hugging Face saves one."""
    import torch
    from transformers import BertConfig, BertForMaskedLM, BertTokenizer

    text = "".join([*SENTENCES, *OPENINGS, *TYPOS.values(), "头发现吧巴代码马城成這們abc123！？"])
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(text))]
    config = BertConfig(
        vocab_size=len(tokens),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=44,
        initializer_range=0.1,
    )
    folder = tmp_path_factory.mktemp("backbone")
    torch.manual_seed(0)
    BertForMaskedLM(config).save_pretrained(folder)
    BertTokenizer(vocab={token: i for i, token in enumerate(tokens)}).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny(backbone, tmp_path_factory):
    """Arguments for a run that learns the typos in `support.TYPOS` within a second or two."""
    folder = tmp_path_factory.mktemp("pairs")
    splits = {"train": OPENINGS[:6], "val": OPENINGS[6:8], "test": OPENINGS[8:]}
    files = {split: write_pairs(folder / f"{split}.tsv", pairs(o)) for split, o in splits.items()}
    return [
        f"model.backbone={backbone}",
        "model.encoder.size=16",
        "model.freeze_embeddings=false",
        "data=files",
        *(f"data.{split}={file}" for split, file in files.items()),
        "data.batch_tokens=128",
        "optimizer.lr=1e-2",
        "optimizer.detector_lr=1e-2",
        "logger=none",
        "budget=9000",
    ]


@pytest.fixture(scope="session")
def train(tiny, tmp_path_factory):
    """Run `zhspell train` in this process, once for each set of arguments; gives the folder."""
    return training_once(tiny, tmp_path_factory)


@pytest.fixture(scope="session")
def exported(train, tmp_path_factory):
    """The default tiny run as an export, with which a command starts quickly."""
    from zhspell.cli.main import main

    folder = tmp_path_factory.mktemp("export")
    main(["export", str(train()), str(folder)])
    return folder


@pytest.fixture(scope="module")
def page():
    """A tab of headless Chromium. It holds an event loop, so other modules must not meet it."""
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser.new_page()
        browser.close()
