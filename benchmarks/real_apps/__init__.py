"""Real apps and the tasks done on them, a file an app. `apps.py` runs them."""
