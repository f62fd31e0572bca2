"""The project's plot style, and plots of the tables that `summarise` returns."""

import io
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any, cast, override

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import Collection
from matplotlib.container import Container
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter

from .core.display import GREY, PALETTE
from .experiments.design import Experiment, load_experiment
from .experiments.metadata import LENGTH_NOTE
from .experiments.reshaping import average_pairs
from .experiments.statistics import compute_mean_interval, summarise
from .io.files import StrPath
from .names import LABELS

EXPOSURE_LABEL, SCORE_LABEL = "Exposure (syllables heard)", "Targets chosen over foils (%)"
LINE_STYLES = ["-", "--", "-.", ":"]
MARKERS = "osD^vPX"
CHANCE_STYLE: Any = {"color": GREY, "linewidth": 1, "linestyle": (0, (2, 2)), "label": "chance"}

STYLE: Any = {
    "font.family": "DejaVu Sans",
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.prop_cycle": f"cycler(color={PALETTE})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "text.parse_math": False,  # a $ in a label stays a $
    "svg.hashsalt": "mdl",
    "pdf.fonttype": 42,
}


class StyledFigure(Figure):
    """A figure that renders in `STYLE`, and that a notebook displays without pyplot."""

    @override
    def savefig(self, *arguments: Any, **options: Any) -> None:
        with mpl.rc_context(STYLE):  # ticks are created while drawing
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        self.savefig(file, format="png", dpi=100)
        return file.getvalue()


def apply_style() -> None:
    """Set the style in the global `rcParams`, for a notebook that draws its own figures."""
    mpl.rcParams.update(STYLE)


def create_figure(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = (8, 3.4), **options: Any
) -> tuple[Figure, list[Axes]]:
    figure = StyledFigure(figsize=size, layout="constrained")
    return figure, list(figure.subplots(rows, columns, squeeze=False, **options).flat)


def render_figure(figure: Any, file_format: str = "png", dpi: int = 150) -> bytes:
    """Return the figure as a file without a timestamp, so that a rerun gives the same bytes."""
    metadata: Any = {
        "png": {"Software": None},
        "pdf": {"CreationDate": None},
        "svg": {"Date": None},
    }
    file = io.BytesIO()
    figure.savefig(file, format=file_format, dpi=dpi, metadata=metadata[file_format])
    figure.set_layout_engine("none")  # the layout is final, and recomputing it is slow
    figure.set_layout_engine(None)  # even that placeholder would cost each later file a dry run
    return file.getvalue()


def draw_band(ax: Axes, summary: pd.DataFrame, x: str, colour: str) -> None:
    ax.fill_between(summary[x], summary["low"], summary["high"], color=colour, alpha=0.2, lw=0)


def compute_score_interval(values: pd.Series) -> tuple[float, float]:
    """Return the 95% interval that `summarise` gives for a score, for seaborn's `errorbar`."""
    low, high = compute_mean_interval(values.mean(), values.sem(), values.count())
    return max(low, 0), min(high, 1)


def draw_curves(
    ax: Axes, summary: pd.DataFrame, x: str, hue: str, has_markers: bool = False
) -> None:
    """Draw a line through the means for each value of `hue`, in a band for their intervals."""
    groups = zip(
        summary.groupby(hue, sort=False), cycle(PALETTE), cycle(LINE_STYLES), cycle(MARKERS)
    )
    for (name, rows), colour, line, marker in groups:
        style: Any = {"color": colour, "linestyle": line, "marker": marker if has_markers else ""}
        ax.plot(rows[x], rows["mean"], label=name, **style)
        draw_band(ax, rows, x, colour)
        _draw_prediction_interval(ax, rows[x], rows, colour)


def draw_bars(ax: Axes, summary: pd.DataFrame, x: str, hue: str) -> None:
    """Draw the means and intervals, grouped by `x`, in a colour for each value of `hue`."""
    positions = {value: index for index, value in enumerate(summary[x].unique())}
    groups = summary.groupby(hue, sort=False)
    width = 0.8 / max(len(groups), 2)
    for index, ((name, rows), colour) in enumerate(zip(groups, cycle(PALETTE))):
        offsets = rows[x].map(positions) + width * (index - (len(groups) - 1) / 2)
        errors = np.array([rows["mean"] - rows["low"], rows["high"] - rows["mean"]])
        artist = ax.bar(offsets, rows["mean"], width, yerr=errors, color=colour, ecolor="#333333")
        artist.set_label(str(name))
        _draw_prediction_interval(ax, offsets + width / 4, rows, "#333333")
    names = [textwrap.fill(LABELS.get(value, str(value)), 16) for value in positions]
    ax.set_xticks(list(positions.values()), names)
    ax.set_xlim(-0.6, len(positions) - 0.4)


def _draw_prediction_interval(ax: Axes, x: pd.Series, summary: pd.DataFrame, colour: str) -> None:
    if "study_low" in summary and summary["study_low"].notna().any():
        label = "where the mean of a real study of adults is likely to fall"
        ax.vlines(x, summary["study_low"], summary["study_high"], colour, ":", label=label)


def format_as_percent(axis: Axis) -> None:
    """Label an axis of proportions from 0 to 100."""
    axis.set_major_formatter(FuncFormatter(lambda proportion, _: f"{round(100 * proportion, 6):g}"))


def draw_chance_line(ax: Axes, bottom: float = 0) -> None:
    """Make the y axis one of forced choices, with a line at chance."""
    ax.set_ylim(bottom, 1.03)
    format_as_percent(ax.yaxis)
    if (position := ax.get_subplotspec()) and position.is_first_col():
        ax.set_ylabel(SCORE_LABEL)
    ax.axhline(0.5, **CHANCE_STYLE)


def _collect_legend_entries(axes: Sequence[Axes]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for ax in axes:
        if axes_legend := ax.get_legend():  # seaborn's
            axes_legend.remove()
        artists: list[Any] = [*ax.containers, *ax.get_children()]
        for artist in artists:
            label = str(artist.get_label() or "")
            is_mark = isinstance(artist, Container | Collection | Line2D | Patch)
            if is_mark and label and not label.startswith(("_child", "_container", "_nolegend")):
                entries.setdefault(LABELS.get(label, label), artist)
    return entries


def _set_legend_texts(legend: Legend, names: Iterable[str]) -> None:
    for text, name in zip(legend.get_texts(), names):  # legend() skips labels such as _a
        text.set_text(name)


def add_legend(figure: Figure, columns: int | None = None) -> None:
    """Add one legend for all labelled artists, below the figure, which grows to hold it."""
    entries = _collect_legend_entries(figure.axes)
    line_length = int(11 * figure.get_figwidth())
    names = [textwrap.fill(name, line_length - 6) for name in entries]
    columns = columns or max(1, line_length // (max(map(len, names)) + 6))
    row_count = np.ceil(sum(name.count("\n") + 1 for name in names) / columns)
    figure.set_figheight(figure.get_figheight() + 0.19 * (row_count - 1))
    legend = figure.legend(
        entries.values(), [""] * len(names), loc="outside lower center", ncols=columns
    )
    _set_legend_texts(legend, names)


def finish_plot(ax: Axes, is_own_figure: bool) -> Figure | Axes:
    """Add a legend to the figure that a public function made, or else to the caller's axes."""
    if is_own_figure:
        add_legend(cast(Figure, ax.figure))
        return cast(Figure, ax.figure)
    entries = _collect_legend_entries([ax])
    _set_legend_texts(ax.legend(entries.values(), [""] * len(entries)), entries)
    return ax


@mpl.rc_context(STYLE)
def plot_scores(
    table: pd.DataFrame, ax: Axes | None = None, experiment: Experiment | StrPath | None = None
) -> Figure | Axes:
    """Draw the mean scores, with their 95% intervals and the chance line.

    Parameters
    ----------
    table : DataFrame
        From `simulate` or `compare`, or a summary from `summarise` or `predict_study`. Each value
        of a further column, such as a swept option, gets a series.
    ax : matplotlib.axes.Axes, optional
        The axes to draw every model on. By default there is a new figure.
    experiment : str, path or Experiment, optional
        Gives the title, and an example pair for each test in the legend.

    Returns
    -------
    matplotlib.figure.Figure or matplotlib.axes.Axes
        The new figure, which a notebook displays and `savefig` writes, or else `ax`.

    Examples
    --------
    >>> figure = mdl.plot_scores(mdl.simulate("giroux-rey-2009", participants=20))
    >>> figure.axes[0].get_ylabel()
    'Targets chosen over foils (%)'
    """
    summary = table if "mean" in table else summarise(average_pairs(table))
    design = load_experiment(experiment) if experiment else None
    summary = summary.assign(series=_name_series(summary, design.plan.pairs if design else {}))
    models = summary.groupby("model", sort=False)
    if not summary.duplicated(["model", "series"]).any():  # one exposure, so one axis is enough
        axes = [ax] if ax else create_figure(size=(max(5.5, 1.5 + 1.2 * len(models)), 3.6))[1]
        draw_bars(axes[0], summary, "model", "series")
        draw_chance_line(axes[0])
        exposures = " or ".join(map(str, summary["syllables"].unique()))
        axes[0].set_xlabel(f"Model, after {exposures} syllables")
    elif ax:
        axes, names = [ax], summary["model"].replace(LABELS) + ", " if len(models) > 1 else ""
        _draw_exposures(ax, summary.assign(series=names + summary["series"]))
    else:
        _, axes = create_figure(1, len(models), (3.3 + 2 * len(models), 3.6), sharey=True)
        for model_ax, (model, rows) in zip(axes, models):
            _draw_exposures(model_ax, rows)
            model_ax.set_title(LABELS.get(model, model))
    title = _format_title(summary, design.title if design else "")
    if ax:
        ax.set(ylabel=SCORE_LABEL, title=title or ax.get_title())
    else:
        axes[0].figure.suptitle(title, wrap=True)
    return finish_plot(axes[0], is_own_figure=ax is None)


def _name_series(summary: pd.DataFrame, pairs: Mapping[str, Sequence[Sequence[str]]]) -> list[str]:
    labels = summary.columns[: summary.columns.get_loc("mean")].drop(["model", "syllables", "test"])
    names = []
    for row in summary.to_dict("records"):
        name = f"{row['test']} test"
        if items := pairs.get(row["test"]):
            name += f": “{items[0][0]}” over “{items[0][1]}”" + ", etc." * (len(items) > 1)
        values = [row[key] if key == "condition" else f"{key} {row[key]}" for key in labels]
        names.append(", ".join(map(str, [*values, name])))
    return names


def _draw_exposures(ax: Axes, summary: pd.DataFrame) -> None:
    summary = summary.sort_values("syllables", kind="stable")
    if summary["syllables"].nunique() > 4:
        draw_curves(ax, summary, "syllables", "series", has_markers=True)
    else:
        draw_bars(ax, summary, "syllables", "series")
    draw_chance_line(ax)
    ax.set_xlabel(EXPOSURE_LABEL)


def _format_title(summary: pd.DataFrame, title: str) -> str:
    lines = [title]
    if "study_low" in summary and summary["study_low"].notna().any():
        sd = 100 * summary.loc[summary["study_low"].notna(), "sd"]
        sd_range = " to ".join(dict.fromkeys([f"{sd.min():.0f}", f"{sd.max():.0f}"]))
        lines.append(f"Standard deviation between listeners: {sd_range} points")
    if "note" in summary and len(rows := summary[summary["note"] == LENGTH_NOTE]):
        lines.append(f"{', '.join(map(str, rows['test'].unique()))} test: {LENGTH_NOTE}")
    return "\n".join(filter(None, lines))
