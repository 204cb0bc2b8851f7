"""An evaluation as one HTML file that needs nothing else: no script, no network."""

from homeadl.training.report.charts import convergence_chart, timeline_chart
from homeadl.training.report.page import Chart, Section, Table, write_report

__all__ = ["Chart", "Section", "Table", "convergence_chart", "timeline_chart", "write_report"]
