"""Measures, detection, evaluation and classification: arrays and frames in, frames out."""
