"""What the user has made of a data set beyond its story, such as labels and marks."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from polardash.errors import PolardashError


@dataclass(frozen=True)
class Work:
    """One moment's copy: a JSON object per name. A stage reads one as `work_NAME`."""

    stored: Mapping[str, bytes] = field(default_factory=dict)

    def get(self, name: str) -> dict[str, Any]:
        try:
            return dict(json.loads(self.stored.get(name, b"{}")))
        except (ValueError, TypeError) as error:
            raise PolardashError(
                f"The data set's file {name}.work.json is damaged ({error}). Mend it, or move it "
                "away."
            ) from None

    @cached_property
    def digests(self) -> dict[str, str]:
        return {name: hashlib.sha256(self.stored[name]).hexdigest() for name in sorted(self.stored)}
