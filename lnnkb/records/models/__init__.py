"""The one declaration of each record type. `lnnkb.records.part` says how to read and extend it."""
