"""Every kind of value. Only the loader imports this, so an export carries just the kinds that it uses."""

from __future__ import annotations

from setterkit.kinds.decimals import DecimalNumber
from setterkit.kinds.integer import Integer
from setterkit.kinds.long_integer import LongInteger
from setterkit.kinds.string import String
from setterkit.kinds.word import Word
from setterkit.model.kind import Kind

# An entry of `values:` is of the first kind that claims it; `Integer` claims any.
KINDS: list[type[Kind]] = [DecimalNumber, LongInteger, String, Word, Integer]
