"""The search for inputs that tell programs apart."""
