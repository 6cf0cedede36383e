"""What explore, design and race have in common: plots, figures, sliders and exports."""

from pathlib import Path

PLOT_STYLES = Path(__file__).with_name("plot.css")
PANEL_STYLES = Path(__file__).with_name("panel.css")
