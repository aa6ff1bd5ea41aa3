from hypothesis import given, settings
from hypothesis import strategies as st

from apps.review.blocks import blocks_of
from faithreview.engine.text.documents import Document

PIECES = st.sampled_from(
    ["word ", "End. ", "End.\n", "\n", "\n \n", "🚲", "x" * 3000, "工厂。" * 900]
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.lists(PIECES, max_size=8).map("".join), min_size=1, max_size=3))
def test_blocks_are_short_exact_slices_that_leave_out_only_white_space(parts):
    document = Document.joined(("Part", part) for part in parts)

    blocks = [block for _, blocks in blocks_of(document) for block in blocks]

    assert all(document.text.startswith(block.text, block.start) for block in blocks)
    assert all(0 < len(block.text) <= 2500 for block in blocks)
    assert "".join("".join(block.text for block in blocks).split()) == "".join(
        document.text.split()
    )
