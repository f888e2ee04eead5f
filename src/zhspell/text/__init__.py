"""Characters, their ids and similarity, and edits to text."""
