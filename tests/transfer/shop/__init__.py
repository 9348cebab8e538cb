"""An app that only the tests install, with a kind of entry and figures that the product knows nothing of."""
