"""Running a program so that its steps and decisions can be seen."""
