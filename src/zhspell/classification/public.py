"""The public labelled sets by name."""

from dataclasses import dataclass

from zhspell.data.public import fetch


@dataclass(frozen=True)
class LabelledSet:
    credit: str
    terms: str
    file: str
    names_file: str  # what each label means, one a line
    codes_file: str | None = None  # how the data writes each; without it, as its number from 0
    columns: tuple[str, str] | None = None  # of the text and the labels, if there is no header
    test_only: bool = False

    def names(self) -> dict[str, str]:
        names = _lines(self.names_file)
        codes = _lines(self.codes_file) if self.codes_file else map(str, range(len(names)))
        return dict(zip(codes, names, strict=True))


def _lines(path: str) -> list[str]:
    return fetch(path).read_text(encoding="utf-8").split()


def _cail(domain: str) -> LabelledSet:
    files = "data_small_selected.json", "selectedtags.txt", "tags.txt"
    data, names, codes = (f"cail2019_elements/{domain}/{file}" for file in files)
    return LabelledSet("CAIL 2019", "none stated", data, names, codes)


def _thucnews(split: str) -> LabelledSet:
    about = "THUCTC (Tsinghua)", "MIT (the repository)"
    files = f"thucnews_titles/{split}.txt", "thucnews_titles/class.txt"
    return LabelledSet(*about, *files, columns=("1", "2"), test_only=split == "test")


LABELLED_SETS = {
    "cail_divorce": _cail("divorce"),
    "cail_labor": _cail("labor"),
    "thucnews_dev": _thucnews("dev"),
    "thucnews_test": _thucnews("test"),
}
