"""The Tantivy index. It holds no text, and can be built again from the archive at any time."""
