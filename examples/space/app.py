"""The demo as a Hugging Face Space. A Space sets GRADIO_SERVER_NAME; elsewhere it stays on this machine."""

import os

from hf_absa.reviews.demo import launch

launch(host=os.environ.get("GRADIO_SERVER_NAME", "127.0.0.1"))
