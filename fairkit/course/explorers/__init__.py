"""The lessons' explorers, one module a lesson. Each is a function that returns an `Explorer`."""
