"""What a network is made of. Saved with it, and free of torch so that mistakes show at once."""

from dataclasses import dataclass, field

from zhspell.errors import require, require_share

TRUE_POSITIONS = "true_positions"


@dataclass
class EncoderSettings:
    """The detector's encoder: convolutions, then recurrent layers."""

    convolutions: int = 0
    cell: str = "gru"
    layers: int = 1
    bidirectional: bool = True
    size: int = 256

    def __post_init__(self) -> None:
        require(self.cell in ("gru", "lstm"), f"encoder.cell is gru or lstm, not {self.cell}")
        require(
            min(self.layers, self.convolutions) >= 0 and self.layers + self.convolutions > 0,
            "the encoder needs encoder.layers or encoder.convolutions above 0, and neither below",
        )
        require(self.size > 0, "encoder.size must be above 0")


@dataclass
class NetworkSettings:
    name: str = "soft_masked"
    encoder: EncoderSettings = field(default_factory=EncoderSettings)
    prior: bool = True
    residual: str = "gated"
    masking: str = "soft"
    hard_mask_above: float = 0.9
    argmax_only: bool = False
    second_pass: bool = False
    dropout: float = 0.0
    embedding_noise: float = 0.0

    def __post_init__(self) -> None:
        choices = {
            "name": ("detector", "bert", "soft_masked"),
            "residual": ("gated", "plain", "none"),
            "masking": ("soft", "hard", "random", TRUE_POSITIONS),
        }
        for key, allowed in choices.items():
            value = getattr(self, key)
            require(value in allowed, f"model.{key} is one of {', '.join(allowed)}, not {value}")
        for key in ("hard_mask_above", "dropout", "embedding_noise"):
            require_share(f"model.{key}", getattr(self, key))
