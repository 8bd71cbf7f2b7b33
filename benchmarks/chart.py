"""Draw the README's chart from what pages.py prints.

python benchmarks/pages.py SET.tar.xz webken trafilatura rs-trafilatura | python benchmarks/chart.py > docs/chart.svg
"""

import json
import sys

PANELS = {
    "f1": ("Main text, F1", "{:.3f}"),
    "code": ("Code blocks kept intact", "{:.0%}"),
    "cpu_ms": ("CPU a page (less is better)", "{:.0f} ms"),
}
LEFT, PANEL, BAR, ROW = 110, 230, 160, 28

engines = {name: json.loads(figures) for name, _, figures in (line.partition(" ") for line in sys.stdin)}
width, height = LEFT + PANEL * len(PANELS), 44 + ROW * len(engines)
print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" style="font:13px sans-serif">')
print(f'<rect width="{width}" height="{height}" fill="#fff"/>')
for row, name in enumerate(engines):
    print(f'<text x="8" y="{50 + ROW * row}">{name}</text>')
for column, (key, (title, form)) in enumerate(PANELS.items()):
    x, longest = LEFT + PANEL * column, max(1, *(figures[key] for figures in engines.values()))
    print(f'<text x="{x}" y="22" font-weight="bold">{title}</text>')
    for row, (name, figures) in enumerate(engines.items()):
        y, length = 36 + ROW * row, round(BAR * figures[key] / longest)
        colour = "#2563eb" if name == "webken" else "#9ca3af"
        print(f'<rect x="{x}" y="{y}" width="{length}" height="18" fill="{colour}"/>')
        print(f'<text x="{x + length + 6}" y="{y + 14}">{form.format(figures[key])}</text>')
print("</svg>")
