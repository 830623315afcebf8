"""A kind of shape to a file: its fields, how rays meet it, and its surface. `kinds` chooses."""
