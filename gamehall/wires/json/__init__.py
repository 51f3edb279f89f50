"""The JSON protocol, as lines over TCP or as messages over WebSocket."""
