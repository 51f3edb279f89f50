"""Where tables and games are kept. A store knows neither bytes on the wire nor rules."""
