"""What goes wrong once a skill is called. `checks.calling` imports these when it has cause."""
