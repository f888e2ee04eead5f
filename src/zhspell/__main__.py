from zhspell.cli.main import main

main()
