"""Importers of other frameworks' models, and the builders of their designs."""
