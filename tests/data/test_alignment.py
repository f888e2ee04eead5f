import pytest
from hypothesis import given
from hypothesis import strategies as st

from zhspell.data.alignment import UNKNOWN, align


@pytest.mark.parametrize(
    ("source", "target", "labels"),
    [
        ("我很高心", "我很高兴", "我很高兴"),
        ("他一名今人了", "他一鸣惊人了", "他一鸣惊人了"),
        ("甲乙丙丁", "戊己庚辛", "戊己庚辛"),
        ("我欢喜去学效", "我喜欢去学校", "我喜欢去学校"),
        ("我欢喜吃蜂蜜和果苹", "我喜欢吃蜜蜂和苹果", "我喜欢吃蜜蜂和苹果"),
        ("我的们今天很高心", "我们今天很高兴", "我?们今天很高兴"),
        ("我今天很高心", "我们今天很高兴", "??天很高兴"),
        ("今天很高", "今天很高兴", "今天很?"),
        ("我们去血笑啊上课", "我们去学校上课", "我们去???上课"),
        ("我的们今天去学校", "我们今天去了学校", "我?们今天??校"),
        ("他认真能学习", "他能认真学习", "??真?学习"),
    ],
)
def test_labels(source, target, labels):
    assert align(source, target).replace(UNKNOWN, "?") == labels


@given(st.text("甲乙丙丁", max_size=12), st.text("甲乙丙丁", max_size=12))
def test_a_label_for_each_character(source, target):
    labels = align(source, target)
    assert len(labels) == len(source)
    assert set(labels) <= {*target, UNKNOWN}


@given(st.integers(0, 11), st.integers(0, 11))
def test_a_shift_puts_no_label_on_a_wrong_character(dropped, added):
    target = "子丑寅卯辰巳午未申酉戌亥"
    source = target[:dropped] + target[dropped + 1 :]
    source = source[:added] + "啊" + source[added:]
    if abs(dropped - added) > 1:  # any closer, and it is a run of substitutions as well
        assert all(b in (a, UNKNOWN) for a, b in zip(source, align(source, target), strict=True))
