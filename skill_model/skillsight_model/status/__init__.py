"""One picture of all skills in all agents, and what would help most."""
