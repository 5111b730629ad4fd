"""Private: YAML descriptions become a frozen model."""
