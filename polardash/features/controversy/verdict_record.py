"""The verdict with each measure and its null, as one record."""

from typing import Any

import pandas as pd

from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.controversy.panels.against_chance import measure_table
from polardash.features.controversy.stages import controversy_measures
from polardash.features.verdict.graph_notes import tie_name
from polardash.features.verdict.methods.judgement import TOO_LITTLE_DATA
from polardash.features.verdict.panels import verdict_fields


def record(study: Study) -> dict[str, Any]:
    """The verdict and each measure beside its null, for JSON."""
    try:
        fields = verdict_fields(study)
    except Unavailable as reason:
        return {
            "verdict": TOO_LITTLE_DATA,
            "polarization": None,
            "explanation": str(reason),
            "camps": 0,
            "measures": {},
        }
    measures = {}
    if study.optional(controversy_measures):
        table = measure_table(study).set_index("measure").drop(columns="title")
        measures = table.astype(object).where(table.notna(), None).to_dict("index")
    known = {name: None if pd.isna(value) else value for name, value in fields.items()}
    return known | {"ties": tie_name(study), "measures": measures}
