"""Every implementation, for the front doors that offer them all."""

from skillsight.operations import checking, skills
from skillsight.operations.session import HANDLERS

__all__ = ["HANDLERS", "checking", "skills"]
