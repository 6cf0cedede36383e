"""What all the widgets have in common: a frame, a drawing surface, markup and a theme."""
