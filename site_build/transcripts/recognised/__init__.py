"""What recognisers write: ALTO, PAGE and hOCR, each read into the layout of its pages."""
