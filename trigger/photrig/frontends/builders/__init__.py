"""The builders of designs that keep an imported model's own layers or trees."""
