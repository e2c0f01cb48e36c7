"""Front ends for editors: a language server, and the pipe of ispell."""
