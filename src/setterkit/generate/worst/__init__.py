"""Known worst cases: inputs that defeat a whole class of solutions, and that no random draw finds."""
