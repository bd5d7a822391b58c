"""Word files, from rendered templates."""
