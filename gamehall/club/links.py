"""Links into the page, and their QR codes."""

import segno

from gamehall.kit import Refusal

LONGEST_PAGE = 300


def read_page(page: str) -> str:
    """The address by which a client reaches the page, which the server cannot know."""
    if len(page.encode(errors="replace")) > LONGEST_PAGE:
        raise Refusal(f"the page's address is limited to {LONGEST_PAGE} bytes", "limit")
    return page.strip().partition("#")[0]


def qr_rows(url: str) -> list[str]:
    # Any mask reads well, and choosing the best would hold up the hall.
    return ["".join(map(str, row)) for row in segno.make_qr(url, mask=2).matrix]
