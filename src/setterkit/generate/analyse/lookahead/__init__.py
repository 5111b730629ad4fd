"""Keeps an early value from leading to a dead end.

Fields are taken last to first. "This field has a value that meets its demands" is restated without the
field, and becomes a demand on an earlier one. Each restatement is implied by the rules, so no valid
input is lost, and a contradiction proves that there is none.
"""
