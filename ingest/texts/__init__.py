"""Finding transcripts, and laying them on pages."""
