"""From the disk to a snapshot, and from each change on disk to the next one."""
