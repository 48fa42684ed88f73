"""All that is particular to Factory Droid."""
