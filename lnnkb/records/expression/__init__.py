"""The expression language of records: a three-valued whitelist over Python syntax, never `eval`."""
