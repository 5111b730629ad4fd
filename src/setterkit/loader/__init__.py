"""YAML becomes the model."""
