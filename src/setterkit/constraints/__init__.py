"""The rules on many values, each whole in one module or folder. `model.constraint` says what one offers."""
