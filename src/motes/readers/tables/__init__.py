"""Tables: delimited text, workbooks, JSON, Arrow's and NumPy's files, and frames in memory."""
