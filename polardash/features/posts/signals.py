"""The post that each one replies to or reposts."""

from polardash.core.columns import text_column
from polardash.core.study import Study


def _offered(study: Study) -> bool:
    # Reading millions of ids would hold up the first page. The URL takes the filter all the same.
    data = study.data
    return not data.is_large and data.target_ids.null_count < len(data.posts)


PARENT = text_column(
    lambda data: data.coded_target_ids,
    name="post.target_id",
    keyword="target_id",
    title="Parent post",
    level="post",
    offered=_offered,
)
