"""The report and the slides, from finished analyses."""

from benchmarks.harness import Bench

_FORMS = {
    "report": ("story.html",),
    "report --pseudonymize": ("hidden.html", "--pseudonymize"),
    "report --all": ("all.html", "--all"),
    "slides": ("story.pptx",),
}


def run(bench: Bench) -> None:
    bench.analysed()
    for what, (name, *options) in _FORMS.items():
        path = bench.folder / name
        result = bench.polardash("analysed", "report", "planted", "-o", path, *options)
        bench.report(what, result.seconds, f"{path.stat().st_size / 1e6:.1f} MB on disk")
