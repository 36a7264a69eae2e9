"""Encoders and their embeddings. Running an encoder needs the `neural` extra, and exporting needs `train`."""
