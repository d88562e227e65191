"""The entry point of bin/hpcg-compare, which is this folder as a zipapp."""

import sys

from hpcg_compare.command import main

sys.exit(main())
