from rennet.cli.app import main

main()
