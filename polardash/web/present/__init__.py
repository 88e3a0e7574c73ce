"""The pages for an audience: the story, its presentation, names, and comparisons."""

from polardash.web.present import compare, names, review, story

PAGES = {
    page.name: (page, draw)
    for page, draw in (
        (story.STORY, story.story_page),
        (story.PRESENT, story.present_page),
        (compare.PAGE, compare.compare_page),
        (review.PAGE, review.review_page),
        (names.PAGE, names.names_page),
    )
}
