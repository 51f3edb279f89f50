"""/art/GAME/NAME: the images that a game ships."""

from collections.abc import Mapping
from dataclasses import replace

from gamehall.kit import IGame
from gamehall.kit.art import Image, images_of
from gamehall.web.assets import ASK_FIRST
from gamehall.web.resources import Fixed, Page, Reply

#: An SVG that is opened by itself is a document, and could run script as this site.
_INERT = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox"}


def art_of(games: Mapping[str, IGame]) -> Page:
    return Page(
        {
            name: Page({file: _page(image) for file, image in images_of(game).items()})
            for name, game in games.items()
        }
    )


def _page(image: Image) -> Page:
    reply = Reply(200, image.content_type, image.data).cached(ASK_FIRST)
    return Fixed(replace(reply, headers=_INERT))
