"""Everything that runs Lean: its toolchain, the readers of compiled modules and sources, and workers."""
