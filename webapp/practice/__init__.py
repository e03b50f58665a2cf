"""Skills, mistakes, marking and exercises. Nothing here knows of anything but the model."""
