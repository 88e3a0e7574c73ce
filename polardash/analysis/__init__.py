"""One file per method: arrays in, arrays out. No I/O, no Dash, no Plotly."""
