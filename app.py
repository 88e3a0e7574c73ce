"""`python app.py` opens the dashboard. It takes the same arguments as `polardash`."""

from polardash.cli import main

if __name__ == "__main__":
    main()
