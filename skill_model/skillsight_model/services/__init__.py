"""Service skills: tasks that are picked by name and filled in like a form."""
