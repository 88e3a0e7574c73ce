"""The Coordination page, the signals `coordinated` and `coordinated_group`, and their exports."""

from collections.abc import Mapping
from typing import Any

from polardash.core.feature import Feature
from polardash.core.panel import HOW_POLARIZED, Page
from polardash.core.study import Study
from polardash.errors import InputError
from polardash.features.coordination import exports, marks
from polardash.features.coordination.panels import (
    group_list,
    group_members,
    group_posts,
    group_timeline,
    with_and_without,
    words_without,
)
from polardash.features.coordination.signals import COORDINATED, GROUP
from polardash.features.coordination.stages import coordination


def _mark(work: dict[str, Any], study: Study, form: Mapping[str, str]) -> str:
    """The form names any `member` of the group, and has a `note` or asks to `undo`."""
    study = study.whole
    group, row = study.get(coordination).groups.group, study.data.find(form.get("member", ""))
    if row is None or not group[row]:
        raise InputError("That account is in no group now. Load the page again.")
    note = None if form.get("undo") else form.get("note", "").strip()
    marks.set_mark(work, study.data, group, int(group[row]), note)
    return "The group counts as coordinated again." if note is None else "Marked as explained."


FEATURE = Feature(
    pages=(
        Page(
            "coordination",
            HOW_POLARIZED,
            (
                group_list.coordinated_groups,
                group_timeline.group_timeline,
                group_posts.group_posts,
                with_and_without.with_and_without,
            ),
            more=(
                group_members.group_network,
                group_posts.group_actions,
                group_members.group_members,
                words_without.words_without,
                group_list.fixed_rule,
            ),
            order=8,
        ),
    ),
    signals=(COORDINATED, GROUP),
    tables={"coordinated": exports.coordinated_rows},
    networks={"coordination_network": exports.coordination_network},
    options=("action", "member"),
    edits={marks.WORK: _mark},
)
