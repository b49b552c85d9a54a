"""A build as a list of stages, and the dry run that foretells one."""
