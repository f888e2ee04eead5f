"""`zhspell dashboard`"""

from argparse import ArgumentParser, Namespace

from zhspell.errors import require_extra


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--entity", help="a W&B user or team (default: your key's own)")
    parser.add_argument("--project", default="zhspell", help="default: %(default)s")


def run(args: Namespace) -> None:
    require_extra("dashboard", "wandb_workspaces")
    from zhspell.reports.dashboard import publish

    print(publish(args.entity, args.project))
