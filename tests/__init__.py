import os

# Before numpy loads: the tests fill the cores already, and spinning threads would slow them.
for pool in ("OPENBLAS", "OMP"):
    os.environ.setdefault(f"{pool}_NUM_THREADS", "1")
