"""A query on a large spec, JSON file and CSV file: the first call, the later ones, and the memory that they take.

python benchmarks/data_files.py [NAME ...]

Each file is served on loopback and read by a new process. Memory is the peak of that process and its workers.
"""

import asyncio
import json
import random
import subprocess
import sys
import threading
import time
from statistics import median

import harness

import webken

MEGABYTES = (1, 10)
WORDS = [
    first + second
    for first in ("tide", "berth", "cargo", "pilot", "crane", "buoy", "dock", "hull", "mast", "keel", "rope", "sail")
    for second in ("", "s", "line", "mark", "way", "head", "man", "side", "yard", "house")
]
# The pause stands for the model's turn between two calls.
PAUSE_SECONDS = 1


def prose(chance, words):
    return " ".join(chance.choices(WORDS, k=words)).capitalize() + "."


def record(chance, n):
    return {"id": n, "name": f"Vessel{n}", "port": chance.choice(WORDS), "tons": n * 7 % 9973, "note": prose(chance, 6)}


def make_json(chance, size):
    return json.dumps({"vessels": [record(chance, n) for n in range(size // 128)]})


def make_csv(chance, size):
    rows = (",".join(map(str, record(chance, n).values())) for n in range(size // 80))
    return "\n".join(["id,name,port,tons,note", *rows])


def spec(chance, count):
    paths, schemas = {}, {}
    for n in range(count):
        fields = {
            f"{word}_{n}": {"type": "string", "description": prose(chance, 16)} for word in chance.sample(WORDS, 8)
        }
        fields["parent"] = {"$ref": f"#/components/schemas/Vessel{n // 2}"}
        schemas[f"Vessel{n}"] = {"type": "object", "required": list(fields)[:2], "properties": fields}
        content = {"application/json": {"schema": {"$ref": f"#/components/schemas/Vessel{n}"}}}
        paths[f"/vessels{n}"] = {
            "post": {
                "operationId": f"createVessel{n}",
                "description": prose(chance, 40),
                "requestBody": {"content": content},
                "responses": {"201": {"description": "Made."}},
            }
        }
    info = {"title": "Fleet", "version": "1"}
    return {"openapi": "3.1.0", "info": info, "paths": paths, "components": {"schemas": schemas}}


def make_json_spec(chance, size):
    return json.dumps(spec(chance, size // 3_500), indent=2)


def make_yaml_spec(chance, size):
    import yaml

    return yaml.dump(spec(chance, size // 2_900), Dumper=yaml.CSafeDumper, sort_keys=False)


FILES = {
    "spec.json": (make_json_spec, "what parameters does POST /vessels{n} take", "createVessel{n}"),
    "spec.yaml": (make_yaml_spec, "what parameters does POST /vessels{n} take", "createVessel{n}"),
    "spec-by-words.json": (make_json_spec, "how do I create a Vessel{n} with its parent", "Vessel{n}"),
    "records.json": (make_json, "tons of Vessel{n}", '"id": {n},'),
    "rows.csv": (make_csv, "tons of Vessel{n}", "{n},Vessel{n},"),
}


async def measure(url, query, answer):
    peak = [0.0]

    def watch():
        while True:
            peak[0] = max(peak[0], harness.megabytes(*harness.family()))
            time.sleep(0.1)

    async def ask(n):
        result = await web.fetch(url, query=query.format(n=n))
        assert answer.format(n=n) in result.text, result.text

    threading.Thread(target=watch, daemon=True).start()
    async with webken.Session() as web:
        first = await harness.milliseconds(lambda: ask(200))
        first_peak, later = peak[0], []
        for n in range(201, 206):
            await asyncio.sleep(PAUSE_SECONDS)
            later.append(await harness.milliseconds(lambda n=n: ask(n)))
    print(f"{first:,.0f} ms | {median(later):.0f} ms | {first_peak:.0f} MB | {peak[0]:.0f} MB |")


def main(names):
    origin = harness.serve_folder(harness.HOME)
    print("| File | MB | First query | Later | Memory by then | Memory at most |\n|---|---|---|---|---|---|")
    for name in names or FILES:
        make, query, answer = FILES[name]
        for megabytes in MEGABYTES:
            size = (harness.HOME / name).write_text(make(random.Random(1), megabytes * 10**6))
            print(f"| {name} | {size / 1e6:.1f} | ", end="", flush=True)
            subprocess.run([sys.executable, __file__, "--measure", f"{origin}/{name}", query, answer], check=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        asyncio.run(measure(*sys.argv[2:]))
    else:
        main(sys.argv[1:])
