"""What can be worked out about a format before any value is drawn."""
