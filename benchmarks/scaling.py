"""Time and peak memory of a conversion at one size and at ten times that size.

python benchmarks/scaling.py
"""

import subprocess
import sys

SHAPES = {
    "article, 1 MB": ("<div><h2>Part {n}</h2><p>" + "The tide <b>turns</b> twice a day. " * 14 + "</div>", 1900, "{}"),
    "10,000 table rows": ("<tr><td>{n}<td>ship<td>berth", 10_000, "<table><tr><th>A<th>B<th>C{}</table>"),
    "10,000 list items": ("<li>Item number {n}", 10_000, "<ul>{}</ul>"),
    "10,000 links": ("<a href=/page/{n}>Page {n}</a> ", 10_000, "<p>{}</p>"),
}
_MEASURE = """
import resource, sys, time, webken
webken.convert("<!doctype html><p>Warm<p>up")
html, before, start = sys.stdin.read(), resource.getrusage(0).ru_maxrss, time.process_time()
webken.convert(html, url="https://a.test/")
print(f"{time.process_time() - start:6.2f} s {(resource.getrusage(0).ru_maxrss - before) / 1000:5.0f} MB", end="")
"""

for name, (piece, count, frame) in SHAPES.items():
    figures = []
    for size in (count, 10 * count):
        html = "<!doctype html><h1>Tides</h1>" + frame.format("".join(piece.format(n=n) for n in range(size)))
        figures.append(subprocess.check_output([sys.executable, "-c", _MEASURE], input=html, text=True))
    print(f"{name:<20}{figures[0]}   ten times: {figures[1]}")
