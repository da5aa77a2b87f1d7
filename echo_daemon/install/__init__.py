"""Put echod on a machine and take it off again: the service, the DSH plugin, and the checks of both."""
