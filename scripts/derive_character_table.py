"""Derive src/zhspell/text/character_table.tsv from Unihan and pypinyin.

apt-get install unicode-data
python scripts/derive_character_table.py /usr/share/unicode
"""

import bz2
import re
import sys
from collections import defaultdict
from pathlib import Path

from pypinyin import Style, pinyin
from pypinyin.contrib.tone_convert import to_tone3

from zhspell.text.script import LAST_COMMON_BIG5, script_of_character, to_traditional
from zhspell.text.similarity import CHARACTER_TABLE

# Stands in for the count of a character that the frequency dictionary lacks, by kFrequency band.
COUNT_BY_BAND = {"1": 300, "2": 100, "3": 30, "4": 10, "5": 4, "": 1}


def read_unihan(folder: Path) -> dict[str, dict[str, str]]:
    unihan: dict[str, dict[str, str]] = defaultdict(lambda: defaultdict(str))
    for part in ("DictionaryLikeData", "OtherMappings", "Readings"):
        with bz2.open(folder / f"Unihan_{part}.txt.bz2", "rt", encoding="utf-8") as lines:
            for line in lines:
                if line.startswith("U+"):
                    code, field, value = line.rstrip("\n").split("\t")
                    unihan[chr(int(code[2:], 16))][field] = value
    return unihan


def readings(char: str, fields: dict[str, str]) -> list[str]:
    """pypinyin's first reading, and those of its others that are still in use."""
    current = re.findall(r":(\S+)", fields["kTGHZ2013"])
    first, *others = pinyin(char, style=Style.TONE, heteronym=True)[0]
    kept = [first, *(reading for reading in others if reading in current)]
    return [to_tone3(reading, neutral_tone_with_five=True) for reading in kept]


def main(folder: Path) -> None:
    unihan = read_unihan(folder)
    lines = [
        "# Modified from Unihan 15.0 (see UNICODE-LICENSE.txt); readings from pypinyin (MIT).",
        "# character, count, readings, phonetic classes, Cangjie code, four-corner codes",
    ]
    for char, fields in sorted(unihan.items()):
        in_big5 = b"" < bytes.fromhex(fields["kBigFive"][:4]) <= LAST_COMMON_BIG5
        in_use = fields["kTGH"] or fields["kGB0"] or in_big5
        if not in_use or script_of_character(char) == "traditional":
            continue
        counted = sum(map(int, re.findall(r"\((\d+)\)", fields["kHanyuPinlu"])))
        # Many simplified forms have a phonetic class only under their traditional form.
        phonetic = f"{fields['kPhonetic']} {unihan[to_traditional(char)]['kPhonetic']}"
        columns = [
            char,
            str(max(counted, COUNT_BY_BAND[fields["kFrequency"]])),
            " ".join(readings(char, fields)),
            " ".join(sorted(set(re.findall(r"\d+[A-D]?", phonetic)))),
            fields["kCangjie"],
            " ".join(re.findall(r"\d{4}", fields["kFourCornerCode"])),
        ]
        lines.append("\t".join(columns))
    CHARACTER_TABLE.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
