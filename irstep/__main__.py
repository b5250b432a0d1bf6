import sys

from irstep.cli.main import main

sys.exit(main())
