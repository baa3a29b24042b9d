"""What people touch: the command line, the pages, the ledger and the translations. Private."""
