"""What a screen shows and what an edit means. Nothing here knows of a request, socket, thread or database."""
