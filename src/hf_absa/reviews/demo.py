"""A web page to try the model on one review or on a file."""

import html
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from hf_absa.reviews.analyser import Analyser, ModelChoice
from hf_absa.reviews.dates import DATE_ORDERS
from hf_absa.reviews.folder import REPORT, RESULTS, TOPICS
from hf_absa.reviews.highlights import labelled_pieces
from hf_absa.reviews.job import Job, running_on
from hf_absa.reviews.source import ANALYSED, Selection

os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"  # read when Gradio is imported
try:
    import gradio as gr
except ImportError:
    raise ImportError('The demo needs its extra: pip install ".[demo]"') from None

_COLOURS = {"positive": "green", "neutral": "gray", "negative": "red"}
_COLUMNS = ["aspect", "opinion", "label", "score"]
_EXAMPLES = [
    "The pizza was delicious but the service was slow.",
    "Sturdy hinge, flimsy lid. Way too expensive.",
    "Our room was spotless and the staff were kind, though the wifi was useless.",
]
_LARGEST_UPLOAD, _KEPT_SECONDS = "500mb", 3600


def launch(
    choice: ModelChoice | None = None, host: str = "127.0.0.1", port: int | None = None, **options: Any
) -> Any:
    """Serves the page, and returns it once it stops. With `prevent_thread_lock=True` it returns at once."""
    page = _page(choice or ModelChoice())
    # The stock themes load their fonts from the web.
    theme = gr.themes.Default(primary_hue="teal", font=["system-ui", "sans-serif"], font_mono=["monospace"])
    settings = {"share": False, "ssr_mode": False, "max_file_size": _LARGEST_UPLOAD, "theme": theme}
    page.launch(server_name=host, server_port=port, **settings | options)
    return page


def _page(choice: ModelChoice) -> Any:
    analyse = Analyser(choice)

    def one_review(text: str) -> tuple[list[tuple[str, str | None]], pd.DataFrame]:
        with _errors_shown():
            ((status, reason, findings),) = analyse([text])
            if status != ANALYSED:
                raise ValueError(f"Not analysed: {reason}.")
        return labelled_pieces(text, findings), pd.DataFrame(findings, columns=_COLUMNS).fillna("")

    def one_file(
        path: str | None,
        text: str,
        date: str,
        order: str | None,
        group: str,
        progress: Any = gr.Progress(),  # noqa: B008
    ) -> tuple[list[str], str]:
        with _errors_shown(), tempfile.TemporaryDirectory() as folder:
            if path is None:
                raise ValueError("Upload a file first.")
            selection = Selection(text or None, None, date or None, [group] if group else [], order or None)
            job = Job(Path(path), Path(folder), selection, choice)
            job.run(lambda done, total: progress(done / total), start=lambda _: running_on(analyse))
            results = [job.folder / name for name in (*RESULTS, TOPICS) if (job.folder / name).exists()]
            report = html.escape((job.folder / REPORT).read_text(encoding="utf-8"))
            frame = (
                f'<iframe sandbox="allow-scripts" srcdoc="{report}" style="width:100%;height:85vh"></iframe>'
            )
            return [str(downloads.move_resource_to_block_cache(result)) for result in results], frame

    # One model serves both tabs, so they take turns.
    queue: dict[str, Any] = {"concurrency_id": "model", "concurrency_limit": 1}
    with gr.Blocks(
        title="hf-absa", analytics_enabled=False, delete_cache=(_KEPT_SECONDS, _KEPT_SECONDS)
    ) as page:
        gr.Markdown("# What do reviews praise and complain about?")
        with gr.Tab("One review"):
            review = gr.Textbox(label="Review", lines=3)
            button = gr.Button("Analyse", variant="primary")
            marked = gr.HighlightedText(label="Findings", color_map=_COLOURS)
            table = gr.Dataframe(headers=_COLUMNS, interactive=False)
            gr.Examples(_EXAMPLES, review)
            gr.on(
                [button.click, review.submit], one_review, review, [marked, table], api_name="review", **queue
            )
        with gr.Tab("A file"):
            upload = gr.File(label="CSV, TSV, xlsx, JSON, JSON Lines, Parquet or plain lines")
            with gr.Row():
                columns = [
                    gr.Textbox(label="Text column", placeholder="recognised if left empty"),
                    gr.Textbox(label="Date column", placeholder="optional"),
                    gr.Dropdown(["", *DATE_ORDERS], label="Date order, if dates leave it open"),
                    gr.Textbox(label="Group by", placeholder="optional"),
                ]
            button = gr.Button("Make the report", variant="primary")
            downloads = gr.File(label="Results", file_count="multiple", interactive=False)
            button.click(one_file, [upload, *columns], [downloads, gr.HTML()], api_name="file", **queue)
    return page


@contextmanager
def _errors_shown() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise gr.Error(html.escape(str(error), quote=False), print_exception=False) from None
