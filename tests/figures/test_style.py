import matplotlib
import pytest
from matplotlib import cbook

from vasari.figures.style import apply_style, create_figure, format_label, render_figure

TEXT_WITH_MARKUP = r"$5 to $\frac{ <b>&"


@apply_style
def plot_text(text):
    figure = create_figure(1, text)
    figure.subplots().set_xticks([0], [format_label(text)])
    return figure


@pytest.mark.parametrize("text", [TEXT_WITH_MARKUP, r"a \$ b $ c \\$", "$$"])
def test_format_label_escapes_mathtext(text):
    assert not cbook.is_math_text(format_label(text))
    assert render_figure(plot_text(text), "png", dpi=30).startswith(b"\x89PNG")


def test_render_figure_preserves_text_in_svg():
    svg = render_figure(plot_text(TEXT_WITH_MARKUP), "svg")
    assert svg.count(rb"$5 to $\frac{ &lt;b&gt;&amp;") == 2


def test_apply_style_overrides_and_restores_rc_params():
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        figure = plot_text("title")
        render_figure(figure, "pdf")
        assert matplotlib.rcParams["font.size"] == 30
    assert figure.axes[0].xaxis.label.get_size() == 7


def test_render_figure_logs_missing_glyphs_once(caplog):
    render_figure(plot_text("\U00013000\U00013001"), "png", dpi=30)
    assert caplog.text.count("No installed font") == 1
