"""What the user has to hear, whoever asked. It goes to stderr, or to the editor."""

import logging

notices = logging.getLogger("skillsight.notices")
