"""Figures, each described once in Vega-Lite: the site draws them live, and `printing` for paper."""
