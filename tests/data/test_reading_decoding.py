import pytest

from zhspell.data.reading import detect_encoding, open_text, read_confusions
from zhspell.errors import UserError

TEXT = "今天的天氣很好，我們一起去公園散步，然後回家吃晚飯。\n"


@pytest.mark.parametrize("text", ["", "a", "好", "《真\n", "😀\n", "é", "~的", "charset=gbk 好"])
def test_tiny_utf8_is_utf8(tmp_path, text):
    path = tmp_path / "tiny.txt"
    path.write_bytes(text.encode())
    assert detect_encoding(path) == "utf-8"


@pytest.mark.parametrize("repeats", [1, 3000])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5"])
def test_encodings_are_found_in_small_and_large_files(tmp_path, encoding, repeats):
    path = tmp_path / "text.txt"
    path.write_text(TEXT * repeats, encoding=encoding)
    with open_text(path) as file:
        assert file.read() == TEXT * repeats


def test_a_named_encoding_overrides(tmp_path):
    path = tmp_path / "text.txt"
    path.write_text(TEXT, encoding="utf-16-le")
    with open_text(path, "utf-16-le") as file:
        assert file.read() == TEXT
    with pytest.raises(UserError, match="Unknown encoding"):
        open_text(path, "chinese-ish")


def test_confusion_tables_in_the_usual_forms(tmp_path):
    path = tmp_path / "table.txt"
    path.write_text(
        "# 同音\n在:再载\n的\t得\t地\n\n园：圆 元,园\n在\t再栽\n无:\n", encoding="utf-8"
    )
    assert read_confusions(path) == {"在": "再载栽", "的": "得地", "园": "圆元"}
    path.write_text("在:再\n高兴:高心\n", encoding="utf-8")
    with pytest.raises(UserError, match="line 2"):
        read_confusions(path)
