"""Values that are 16 lanes wide, and their arithmetic. Nothing here knows of rays."""
