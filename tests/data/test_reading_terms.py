import pytest

from zhspell import UserError
from zhspell.data.reading.terms import read_replacements, read_terms


def saved(tmp_path, text):
    (tmp_path / "list").write_text(text, encoding="utf-8-sig", newline="\r\n")
    return str(tmp_path / "list")


@pytest.mark.parametrize(
    "text",
    [
        "帐号\t账号\n\n因特网\t互联网络\t\n",
        '"帐号","账号"\n,\n"因特网","互联网络"',
        "帐号  账号\n因特网 互联网络",
        "错误\t正确\n帐号\t账号\n因特网\t互联网络",
        "Right;Wrong\n账号;帐号\n互联网络;因特网",
    ],
)
def test_replacements_as_people_save_them(tmp_path, text):
    assert read_replacements(saved(tmp_path, text)) == {"帐号": "账号", "因特网": "互联网络"}


@pytest.mark.parametrize("text", ["帐号\t账号\nMy list", "帐号\t账号\n帐号\t账户"])
def test_a_line_that_is_no_replacement_is_named(tmp_path, text):
    with pytest.raises(UserError, match="line 2"):
        read_replacements(saved(tmp_path, text))


def test_a_term_keeps_its_spaces_and_commas(tmp_path):
    assert read_terms(saved(tmp_path, ' 章玮 \n\n"甲, 乙 公司"\n')) == ["章玮", "甲, 乙 公司"]
