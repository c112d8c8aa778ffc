"""What every other layer needs: the catalog, options, notes and the contract of a benchmark."""
