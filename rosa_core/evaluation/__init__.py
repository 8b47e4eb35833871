"""Measuring strategies on a set of questions: data, subsets, runs, metrics and reports."""
