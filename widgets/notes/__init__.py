"""The screens that browse and write trap notes."""
