"""What the server accepts. docs/serving.md states the same figures."""

CHARACTERS = 50_000  # of text in one request
TEXTS = 1_000  # in one request
ALTERNATIVES = 10
PAGE_CHARACTERS = 2_000  # with attention, whose size grows faster than the text

BODY_BYTES = 1_000_000  # holds CHARACTERS even where each is escaped in 12 bytes
UPLOAD_BYTES = 10_000_000

CONNECTIONS = 1_000
SILENCE_SECONDS = 20  # of a client that should be sending its request or reading its reply
SLOWEST_BYTES = 1_000  # a second; a client that sends less runs up silence
IDLE_SECONDS = 75  # between two requests on a connection
STOP_SECONDS = 3  # that requests in flight get after a signal

SHORT_REQUEST = 2_000  # characters; longer requests have a queue and a thread of their own
BATCH_CHARACTERS = 2_000
QUEUE_REQUESTS = 256
SHORT_QUEUE_CHARACTERS = 25_000  # a few seconds of work, so that an overload is soon over
LONG_QUEUE_CHARACTERS = 200_000

FILES_AT_ONCE = 4
FILES_KEPT = 100
FILE_SECONDS = 30 * 60
