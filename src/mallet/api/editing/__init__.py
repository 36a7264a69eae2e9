"""What `mallet fill` and `mallet repair` do to files: find proofs, have Lean check them, and show or write them."""
