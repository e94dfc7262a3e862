"""Kilo keeps its sessions as OpenCode does."""

from skillsight_model.hosts.opencode.use_log import log_of

LOG = log_of("kilo")
