"""The records as lnnkb uses them: references followed, scopes and cases spelled out, evidence bound.

They load without pydantic or a YAML parser, which is what lets `check` start quickly. Each class `X` is made from
`WrittenX` in `lnnkb.records.models`, where the fields that an author writes are described.
"""
