"""The kinds of value, a module each. `model.kind` says what one offers."""
