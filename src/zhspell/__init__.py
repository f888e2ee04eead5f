"""Find and correct wrong characters in Chinese text."""
