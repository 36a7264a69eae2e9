"""The subcommands of `mallet`. Each imports what it needs when it runs, so that `engine start` is quick."""
