import sys

from skillsight.cli.main import main

sys.exit(main())
