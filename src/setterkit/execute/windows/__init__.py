"""Running programs on Windows, where job objects do what the supervisor does elsewhere."""
