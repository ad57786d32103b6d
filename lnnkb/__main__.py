from lnnkb.cli.main import main

main()
