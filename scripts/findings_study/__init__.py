"""How true the rows of a default run are, on inputs with known links."""
