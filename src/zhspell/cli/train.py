"""`zhspell train`"""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter

EPILOG = """\
settings (--cfg lists them all):
  model=      soft_masked, bert, detector
  loss=       plain, weighted, dynamic, focal
  threshold=  f_beta, max_fpr, or a number
  lambda=     a number from 0 to 1
  data=       embedded, sighan, files, text, or the name of a public set
  encoder=    bigru, bilstm, gru, lstm, stacked, cnn, cnn_lstm
  trainer=    auto, ddp
  logger=     wandb, tensorboard, csv, none
  budget=     characters to train on
  sweep=      losses, lambda, thresholds, paper, search
  resume=     an interrupted run's folder
  experiment= general, sighan, domain, full, paper; or classify, to label whole texts

examples:
  zhspell train model=soft_masked loss=weighted
  zhspell train data=files data.train=pairs.tsv
  zhspell train -m model=bert,soft_masked seed=0,1,2"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog, parser.formatter_class = EPILOG, RawDescriptionHelpFormatter
    parser.add_argument("settings", nargs="*", metavar="KEY=VALUE")
    parser.add_argument("-m", "--multirun", action="store_true", help="sweep over a,b,c values")
    parser.add_argument("--cfg", action="store_true", help="print the settings and stop")


def run(args: Namespace) -> None:
    from zhspell.training.launch import launch

    settings = [s for s in args.settings if not (args.cfg and s == "job")]  # Hydra's `--cfg job`
    launch(settings, args.multirun, show_config=args.cfg)
