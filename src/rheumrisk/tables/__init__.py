"""Users' tables: reading them as people really save them, and writing results."""
