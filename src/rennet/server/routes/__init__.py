"""The routes, by subject. Each module makes a router for a `Service`."""
