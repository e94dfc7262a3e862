"""Finding, installing, updating and removing skills."""
