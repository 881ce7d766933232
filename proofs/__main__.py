"""``python -m proofs``."""

import os
import sys

if __name__ == "__main__":
    try:
        from proofs.cli import main

        status = main()
        sys.stdout.flush()
        sys.exit(status)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or it fails again at exit
        sys.exit(141)
    except KeyboardInterrupt:
        sys.exit(130)
