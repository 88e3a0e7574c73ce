"""The engine: data sets, filters, stages, signals and panels. It knows no feature."""
