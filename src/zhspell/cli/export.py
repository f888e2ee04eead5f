"""`zhspell export`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from zhspell.cli.model_options import MODEL_HELP
from zhspell.errors import require_extra


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument("output", metavar="OUT", type=Path, help="a new folder")
    parser.add_argument(
        "--no-quantize", action="store_true", help="keep fp32: exact, and several times slower"
    )


def run(args: Namespace) -> None:
    from zhspell.files import require_free
    from zhspell.networks.folder import find_model

    require_extra("export", "onnx", "onnxruntime")
    find_model(args.model)  # both fail before the slow imports
    require_free(args.output)
    from zhspell.export.exporting import export

    agreement = export(args.model, args.output, quantized=not args.no_quantize)
    print(
        f"Exported to {args.output}. Against the original, {agreement.same_edits} of "
        f"{agreement.sentences} sentences get the same edits, and scores differ by "
        f"{agreement.score_difference:.3f} on average."
    )
