"""The passes that make a failing input smaller."""
