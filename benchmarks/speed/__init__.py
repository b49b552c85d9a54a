"""How fast a build is, beside the scripts that a careful user would write."""
