"""Datasets of premises and proof states, as text in Parquet. `docs/formats.md` describes them."""
