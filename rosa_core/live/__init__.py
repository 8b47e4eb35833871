"""The live camera: cues from one frame, and when the frames so far have answered a question."""
