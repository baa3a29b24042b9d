"""Worker processes cannot import this module, so the command lives in measure.py."""

import sys

from vision.training.evaluate.measure import main

sys.exit(main())
