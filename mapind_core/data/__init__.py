"""Tables of cases: reading them, learning a network from them, answering their rows, and judging the answers."""
