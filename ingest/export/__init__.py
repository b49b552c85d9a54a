"""`ingest export`: upright pages at full size for a recogniser, or one PDF a document."""
