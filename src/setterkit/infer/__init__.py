"""A description drafted from example inputs."""
