"""Turning skills off and on in the agents themselves."""
