"""The public benchmarks and corpora by name: their credit, their terms and their files."""

import csv
import hashlib
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from zhspell.errors import UserError

if TYPE_CHECKING:
    from zhspell.data.reading import Reader

type Part = tuple[str, str | None]  # a file, and that of its corrections if they are apart


@dataclass(frozen=True)
class PublicSet:
    name: str
    credit: str
    terms: str
    parts: tuple[Part, ...]
    test_only: bool = False
    clean: bool = False
    column: str | None = None  # of the text, where the file leaves that open
    encoding: str = "utf-8"


class PublishedFile(NamedTuple):
    size: int | None
    sha256: str | None  # unknown for the three largest files, whose addresses pin a commit
    url: str


def _files(*paths: str) -> tuple[Part, ...]:
    return tuple((path, None) for path in paths)


def _sighan_sets() -> list[PublicSet]:
    about = (
        "Wu et al. 2013; Yu et al. 2014; Tseng et al. 2015; pairs extracted by onebula",
        "distributed freely, copyrighted",
    )

    def pairs(script: str, *stems: str) -> tuple[Part, ...]:
        paths = (f"sighan_pairs/{script}/{stem}" for stem in stems)
        return tuple((f"{path}_error.txt", f"{path}_correct.txt") for path in paths)

    sets = []
    for script, suffix in ("simplified", ""), ("traditional", "_traditional"):
        training = pairs(script, "train13", "train14", "train15")
        sets.append(PublicSet(f"sighan_train{suffix}", *about, training))
        for year in 13, 14, 15:
            test = pairs(script, f"test{year}")
            sets.append(PublicSet(f"sighan{year}{suffix}", *about, test, test_only=True))
    sets.append(PublicSet("sighan15_train", *about, pairs("simplified", "train15")))

    r13, r14, r15 = (
        f"sighan_official/{release}"
        for release in ("sighan7csc_release1.0", "clp14csc_release1.1", "sighan8csc_release1.0")
    )
    training = _files(
        f"{r13}/SampleSet/Bakeoff2013_SampleSet_WithError_00001-00350.txt",
        f"{r13}/SampleSet/Bakeoff2013_SampleSet_WithoutError_10001-10350.txt",
        f"{r14}/Training/B1_training.sgml",
        f"{r14}/Training/C1_training.sgml",
        f"{r15}/Training/SIGHAN15_CSC_A2_Training.sgml",
        f"{r15}/Training/SIGHAN15_CSC_B2_Training.sgml",
    )
    sets.append(PublicSet("sighan_train_official", *about, training))
    for year, stem, endings in (
        (13, f"{r13}/FinalTest/FinalTest_SubTask2", ("", "_Truth")),
        (14, f"{r14}/Test/CLP14_CSC_Test", ("Input", "Truth")),
        (15, f"{r15}/Test/SIGHAN15_CSC_Test", ("Input", "Truth")),
    ):
        test = ((f"{stem}{endings[0]}.txt", f"{stem}{endings[1]}.txt"),)
        sets.append(PublicSet(f"sighan{year}_official", *about, test, test_only=True))
    for name, path in (
        ("sighan15_pycorrector", "sighan_pycorrector/test.json"),
        ("sighan15_wang", "sighan_wang_sgml/test15.sgml"),
    ):
        sets.append(PublicSet(name, *about, _files(path), test_only=True))
    return sets


def _other_pair_sets() -> list[PublicSet]:
    wang = "Wang et al. 2018", "for research"
    cscd = "Hu et al. 2024", "academic use only"
    lemon = "Wu et al. 2023", "academic use only"
    ecspell = "Lv et al. 2023", "MIT"
    mcscset = "Jiang et al. 2022", "CC BY-NC 2.0"
    yacsc = _files("yacsc/SIGHAN-REVISED/test_sighan15.para")
    parts = _files("wang271k_parts/pycorrector_dev.json", "wang271k_parts/ecspell_nlg_val.txt")
    cctc = _files("ctc_mixed/CCTC/cctc_train.jsonl")
    return [
        PublicSet("sighan15_revised", "blcuicall (YACSC)", "none stated", yacsc, test_only=True),
        PublicSet("wang271k", *wang, _files("wang271k/train.sgml")),
        PublicSet("wang271k_parts", *wang, parts),
        PublicSet("cctc", "Wang et al. 2022", "academic use only", cctc),
        *(
            PublicSet(f"cscd_{split}", *cscd, _files(f"cscd_ns/{split}.jsonl"), split == "test")
            for split in ("train", "dev", "test")
        ),
        *(
            PublicSet(f"lemon_{domain}", *lemon, _files(f"lemon/{domain}.txt"), test_only=True)
            for domain in ("car", "cot", "enc", "gam", "new")
        ),
        *(
            PublicSet(
                f"ecspell_{domain}_{split}",
                *ecspell,
                _files(f"ecspell/{domain}.{split}"),
                test_only=split == "test",
            )
            for domain in ("law", "med", "odw")
            for split in ("train", "test")
        ),
        *(
            PublicSet(f"mcscset_{split}", *mcscset, _files(f"mcscset/{split}.txt"), split == "test")
            for split in ("train", "valid", "test")
        ),
    ]


def _clean_sets() -> list[PublicSet]:
    def corpus(name: str, credit: str, terms: str, column: str | None, *paths: str) -> PublicSet:
        return PublicSet(name, credit, terms, _files(*paths), clean=True, column=column)

    tnews = "tnews/fewclue_unlabeled.json", "tnews/test1.0.json"
    thucnews = "thucnews_titles/dev.txt", "thucnews_titles/test.txt"
    wikipedia = "wikipedia_cmrc2018/cmrc2018_dev.json"
    return [
        corpus("tatoeba", "Tatoeba's contributors", "CC BY 2.0 FR", "2", "tatoeba/cmn.txt"),
        corpus("tnews", "CLUE", "none stated", "sentence", *tnews),
        corpus("thucnews", "THUCTC (Tsinghua)", "MIT (the repository)", "1", *thucnews),
        corpus("wikipedia", "Cui et al. 2019", "CC BY-SA 4.0", "context_text", wikipedia),
        corpus("prc_laws", "LawRefBook/Laws", "official texts", None, "prc_laws/sentences.txt"),
    ]


PUBLIC_SETS = {one.name: one for one in (*_sighan_sets(), *_other_pair_sets(), *_clean_sets())}
GROUPS = {
    "sighan": ["sighan13", "sighan14", "sighan15"],
    "lemon": [name for name in PUBLIC_SETS if name.startswith("lemon_")],
    "ecspell_train": [f"ecspell_{domain}_train" for domain in ("law", "med", "odw")],
    "ecspell_test": [f"ecspell_{domain}_test" for domain in ("law", "med", "odw")],
}


def expand(name: str) -> list[str]:
    """The sets in a group; any other name or path stands for itself."""
    return list(GROUPS.get(name, [name]))


@cache
def manifest() -> dict[str, PublishedFile]:
    with Path(__file__).with_name("public_files.tsv").open(encoding="utf-8") as file:
        return {
            row["path"]: PublishedFile(
                int(row["size"]) if row["size"] else None, row["sha256"] or None, row["url"]
            )
            for row in csv.DictReader(file, delimiter="\t")
        }


def cache_folder() -> Path:
    if folder := os.environ.get("ZHSPELL_CACHE"):
        return Path(folder).expanduser()
    import pooch

    return Path(pooch.os_cache("zhspell"))


def fetch(path: str) -> Path:
    """The checked copy of a file in the manifest, downloaded if need be."""
    published = manifest()[path]
    own_folder = os.environ.get("ZHSPELL_DATA")
    file = Path(own_folder or cache_folder(), path).expanduser()
    if file.is_file() and (published.sha256 is None or _is_copy(file, published)):
        return file
    problem = f"{file} {'is not the published file' if file.exists() else 'is missing'}"
    if not published.url:
        raise UserError(f"{problem}, and has no address. Set ZHSPELL_DATA to a folder with it.")
    if own_folder:
        raise UserError(
            f"{problem}. Get it from {published.url}, or unset ZHSPELL_DATA to have it downloaded."
        )
    import pooch

    try:
        pooch.retrieve(published.url, published.sha256, file.name, file.parent, progressbar=True)
    except (OSError, ValueError) as error:  # pooch raises ValueError for a wrong checksum
        raise UserError(
            f"Could not download {published.url}: {error}\nTry again, or save it as {file}."
        ) from None
    return file


def _is_copy(file: Path, published: PublishedFile) -> bool:
    if file.stat().st_size != published.size:
        return False
    with file.open("rb") as handle:
        return hashlib.file_digest(handle, "sha256").hexdigest() == published.sha256


def set_holding(file: Path) -> PublicSet | None:
    """The public set that has a file with these very bytes."""
    for one in PUBLIC_SETS.values():
        if any(_is_copy(file, manifest()[path]) for part in one.parts for path in part if path):
            return one
    return None


def refuse_test_set(reader: Reader) -> None:
    for one in [reader.public] if reader.public else map(set_holding, reader.files):
        if one and one.test_only:
            location = reader.source.location
            what = "a test set" if reader.public else f"a copy of the test set {one.name}"
            raise UserError(
                f"{location} is {what}, and training on it would spoil its scores. "
                "Give it as data.test= or to `zhspell evaluate`."
            )
