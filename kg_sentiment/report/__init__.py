"""The report: findings collected in the scoring pass, drawn as one HTML page or as single charts."""

from kg_sentiment.report.making import make_report
from kg_sentiment.report.rendering import Figure
from kg_sentiment.report.report import Report

__all__ = ["Figure", "Report", "make_report"]
