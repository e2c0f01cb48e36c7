"""Which files a command reads, and the project and repository around them."""
