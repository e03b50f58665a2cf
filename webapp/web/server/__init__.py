"""Sockets, streams and threads."""
