"""The JSON that goes in and out, for validation and for the OpenAPI docs."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from zhspell.inference.scanning import MAX_CANDIDATES
from zhspell.text.edits import Edit


class Query(BaseModel):
    """One `text`, or several `texts`."""

    model_config = ConfigDict(
        strict=True, extra="forbid", json_schema_extra={"examples": [{"text": "我们去公圆散步。"}]}
    )

    text: str | None = None
    texts: list[str] | None = None
    threshold: float | None = Field(
        default=None, ge=0, le=1, description="The score that an edit needs; the server's if absent"
    )
    alternatives: int = Field(
        default=0, ge=0, lt=MAX_CANDIDATES, description="How many other candidates an edit may list"
    )

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if (self.text is None) == (self.texts is None):
            raise ValueError('give either "text" or "texts"')
        return self

    @property
    def all_texts(self) -> list[str]:
        return (self.texts or []) if self.text is None else [self.text]


class Record(BaseModel):
    """`text` is `source` with the `edits` made."""

    source: str
    text: str
    edits: list[Edit]


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    corrects: bool = Field(description="False for a detector, which only marks errors")
    threshold: float
    waiting_characters: int
