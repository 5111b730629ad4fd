"""A problem's description, frozen, and what its parts mean."""
