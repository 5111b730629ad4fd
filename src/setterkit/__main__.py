"""`python -m setterkit` is `tk`."""

from setterkit.cli.main import main

if __name__ == "__main__":
    main()
