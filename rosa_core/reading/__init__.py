"""From pixels to a `Document`. All positions are those of the photo in its pose, whichever way it was taken."""
