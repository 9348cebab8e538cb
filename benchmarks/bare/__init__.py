"""The product's server with three bare Django views added, to measure its pages against."""
