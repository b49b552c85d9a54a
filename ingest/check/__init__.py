"""`ingest check`: what is wrong with a delivery, before any of it is published."""
