"""Fitting a model to recordings. Start reading at fit.py."""
