"""The site's folder and the report's: what we own in them, and writing to them."""
