"""The export of every account's scores and group."""

import numpy as np
import pandas as pd

from polardash.core.settings import DIMENSIONS
from polardash.core.study import Study
from polardash.features.ideology.stages import ideology_groups, ideology_scores


def ideology_rows(study: Study) -> pd.DataFrame:
    dimensions, groups = study.get(ideology_scores), study.optional(ideology_groups)
    rows = np.flatnonzero(study.scope.accounts)

    def named(names: list[str], places: np.ndarray) -> pd.Series:
        return (
            pd.Series([name or None for name in names], dtype="str")
            .take(places)
            .reset_index(drop=True)
        )

    table = pd.DataFrame({"account": pd.Series(study.data.handles.take(rows), dtype="str")})
    for name in DIMENSIONS:
        table[name] = dimensions[name].score[rows] if name in dimensions else np.nan
    table["group"] = named(groups.names, groups.group[rows]) if groups else named([""], 0 * rows)
    for name, found in dimensions.items():
        table[name if name not in ("account", "group") else f"{name}_score"] = found.score[rows]
        table[f"{name}_method"] = named([*found.used, ""], found.source[rows])
        table[f"{name}_links"] = found.links[rows]
        for method, values in found.by_method.items():
            table[f"{name}_{method}"] = values[rows]
    return table
