from rheumrisk.cli import main

main()
