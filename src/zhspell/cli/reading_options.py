"""The options that say how to read a data file, shared by every command that reads one."""

from argparse import ArgumentParser, Namespace

from zhspell.data.reading import Source


def add_reading_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading", "needed only where a file leaves them open")
    group.add_argument(
        "--targets", metavar="FILE", help="the corrections, line for line, or a SIGHAN truth file"
    )
    group.add_argument("--encoding", metavar="NAME", help="utf-8, gb18030, big5 or any other")
    group.add_argument("--separator", metavar="TEXT", help="between columns: tab, space, ';', …")
    group.add_argument(
        "--source-column", metavar="COLUMN", help="the text as typed, by name or number from 1"
    )
    group.add_argument(
        "--target-column", metavar="COLUMN", help="the correct text, by name or number from 1"
    )


def source_from(args: Namespace, location: str, clean: bool = False) -> Source:
    return Source(
        location,
        targets=args.targets,
        clean=clean,
        encoding=args.encoding,
        separator=args.separator,
        source_column=args.source_column,
        target_column=args.target_column,
    )
