"""Programs that use pybridge. Each is run by the tests."""
