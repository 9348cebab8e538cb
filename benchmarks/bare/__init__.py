"""The product's server with two bare Django views added, to measure its pages against."""
