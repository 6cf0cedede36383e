"""The lesson notebooks, shipped as package data."""
