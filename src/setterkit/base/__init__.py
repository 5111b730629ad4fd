"""What every other folder may use: errors, text, deadlines and small algorithms."""
