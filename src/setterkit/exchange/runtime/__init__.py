"""What an export carries to the judge."""
