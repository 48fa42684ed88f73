"""Finding past work: the query language, ranking and snippets."""
