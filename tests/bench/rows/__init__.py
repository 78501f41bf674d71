"""Each other file here is a section of the benchmark."""
