"""The editor's loop: the report in a browser, where a key press writes a pin."""
