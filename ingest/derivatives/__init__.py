"""The web images of a page: what they should be, and making them."""
