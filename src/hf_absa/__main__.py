import sys

from hf_absa.cli.main import main

sys.exit(main())
