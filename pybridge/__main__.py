"""`python -m pybridge`."""

from pybridge.cli import main

raise SystemExit(main())
