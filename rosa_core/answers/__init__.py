"""What is asked, what the print says to it, how far to trust that, and how to put it."""
