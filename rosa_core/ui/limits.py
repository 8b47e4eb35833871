"""How much visitors may ask of the server. Photos, recordings and questions have limits of their own besides."""

MAX_MESSAGE_BYTES = 200_000  # a request that carries no file
MAX_FRAME_BYTES = 1_000_000  # a small frame for aiming
MAX_INCOMING_BYTES = 400_000_000  # all the requests that are being received or served
STALL_SECONDS, UPLOAD_SECONDS = 20, 180  # for a body's next piece, and for all of it
MAX_WAITING = 20  # events in Gradio's queue
MAX_AT_A_MODEL_SERVER = 6  # questions; a local model takes one at a time
MAX_STEPPED_ASIDE = 2  # events that read a long document while the queue goes on without them
MAX_AT_ONCE = 30  # requests that work outside the queue; under the 40 threads that they share with it

MAX_HELD_BYTES = 300_000_000
MAX_HELD_PHOTOS = 500
HOLD_MINUTES = 15  # after a photo's last use
