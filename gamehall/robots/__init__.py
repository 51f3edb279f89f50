"""Getting answers from robots, in this process or in others."""
