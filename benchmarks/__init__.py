"""Accuracy and speed, measured on third-party data. Run the modules from the checkout."""
