"""One module a subcommand, named as the command is. Slow imports stay inside the functions."""
