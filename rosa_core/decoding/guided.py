"""ROSA with views chosen by the text finder."""

from collections.abc import Sequence

import numpy as np

from rosa_core.decoding.candidates import Candidate
from rosa_core.decoding.selection import pool
from rosa_core.photo.direction import SAME_DIRECTION
from rosa_core.photo.finder import find_text
from rosa_core.photo.lines import FoundText
from rosa_core.photo.views import Photo, View, angle_between, turn_points

QUARTER_TURNS = (View(0), View(90), View(180), View(270))


def guided_views(photo: Photo) -> Sequence[View]:
    found = find_text(photo)
    if not found.decisive:
        return QUARTER_TURNS
    return [upright(found.directions[0]), *(close_up(photo, found, angle) for angle in found.directions[:3])]


def upright(angle: int) -> View:
    return View((angle + 45) // 90 * 90 % 360)


def close_up(photo: Photo, found: FoundText, angle: int, grow=1.3, least=0.4, aspect=99, top=99, share=0) -> View:
    lines = [line for line in found.lines if angle_between(line.angle, angle) <= SAME_DIRECTION]
    lines = ([line for line in lines if line.is_legible] or lines)[:top]
    lines = [line for line in lines if line.height >= share * lines[0].height]
    corners = turn_points([corner for line in lines for corner in line.outline], angle)
    low, high = corners.min(axis=0), corners.max(axis=0)
    size = np.maximum((high - low) * grow, least * min(photo.size))
    size = np.maximum(size, size.max() / aspect)
    width, height = photo.size
    edge = np.abs(turn_points([(width, height), (width, -height)], angle)).max(axis=0) / 2
    size = np.minimum(size, 2 * edge)
    centre = np.clip((low + high) / 2, size / 2 - edge, edge - size / 2)
    left, top, right, bottom = (
        np.concatenate([centre - size / 2, centre + size / 2]).round(1).round().astype(int).tolist()
    )
    return View(angle, (left, top, right, bottom))


def pick(candidates: Sequence[Candidate], seen: object) -> Candidate:
    pooled = pool(candidates)
    return pooled[0].best if pooled else Candidate("", candidates[0].view, None)
