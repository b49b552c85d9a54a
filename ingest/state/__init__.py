"""What earlier builds left in `.ingest/`."""
