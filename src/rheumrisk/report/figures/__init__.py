"""One module for each section's figures. A figure's function has its file's name."""
