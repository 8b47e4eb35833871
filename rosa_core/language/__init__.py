"""For each language its sentences and its cue words; and the words and figures of a text."""
