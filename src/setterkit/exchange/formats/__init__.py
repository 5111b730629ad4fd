"""Other judges' packages, one unit for each judge."""
