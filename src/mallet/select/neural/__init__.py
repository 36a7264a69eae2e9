"""The neural selector in service. It needs the `neural` extra; exporting a model needs `train`."""
