"""Each folder here holds tiny models that a release saved, and the answers that it gave."""

from pathlib import Path

import pytest
from support import read_json

from zhspell import Corrector


@pytest.mark.parametrize("kind", ["model", "export"])
@pytest.mark.parametrize(
    "folder", sorted(Path(__file__).parent.glob("format*")), ids=lambda f: f.name
)
def test_a_released_model_gives_the_answers_that_it_gave(folder, kind):
    recorded = read_json(folder / "answers.json")[kind]
    answers = Corrector.load(folder / kind).correct_many(row["source"] for row in recorded)
    assert any(answer.edits for answer in answers)
    assert [answer.text for answer in answers] == [row["text"] for row in recorded]
