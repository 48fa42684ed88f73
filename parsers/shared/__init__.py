"""What more than one parser needs."""
