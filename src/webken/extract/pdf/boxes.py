"""Rectangles: the least x and y, and then the greatest."""

from collections.abc import Iterable, Sequence

Box = tuple[float, float, float, float]


def area_of(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def around(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def holds(outer: Box, inner: Sequence[float]) -> bool:
    return outer[1] <= inner[1] and inner[3] <= outer[3] and outer[0] <= inner[0] and inner[2] <= outer[2]


def union_of(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)
