from webken.faces.cli import main

main()
