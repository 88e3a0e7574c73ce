"""Speed, as ratios taken side by side. Run `python -m benchmarks`; see docs/performance.md."""
