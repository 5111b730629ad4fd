"""The search for large inputs: recipes are bred on a scale model, and the best drawn at full size."""
