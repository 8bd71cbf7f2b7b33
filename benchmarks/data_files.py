"""A query on a large spec, JSON file and CSV file: the first call, the later ones, and the memory that they take.

python benchmarks/data_files.py [NAME ...]

Each file is served on loopback and read by a new process. Memory is the peak of that process and its workers.
"""

import asyncio
import json
import random
import subprocess
import sys
import time
from contextlib import suppress
from select import select
from statistics import median

import harness

import psutil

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


def cpu_seconds():
    return sum(sum(process.cpu_times()[:2]) for process in harness.family())


async def measure(url, query, answer):
    async def ask(n):
        result = await web.fetch(url, query=query.format(n=n))
        assert answer.format(n=n) in result.text, result.text

    async with webken.Session() as web:
        before = cpu_seconds()
        first = await harness.milliseconds(lambda: ask(200))
        print(f"{first / 1000:.2f} s | {cpu_seconds() - before:.2f} s |", flush=True)
        later = []
        for n in range(201, 210):
            await asyncio.sleep(PAUSE_SECONDS)
            later.append(await harness.milliseconds(lambda n=n: ask(n)))
    print(f"{median(later):.0f} ms |")


def watch(command):
    """What it prints, and its peak memory until its first line and in all."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        first_peak = peak = 0
        while child.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, harness.megabytes(*harness.family(child.pid)))
            if not select([child.stdout], [], [], 0)[0]:
                first_peak = peak
            time.sleep(0.05)
        return f"{' '.join(child.stdout.read().split())} {first_peak:.0f} MB | {peak:.0f} MB |"


def main(names):
    origin = harness.serve_folder(harness.HOME)
    print("| File | MB | First query | Its CPU time | A later one | Memory for the first | Memory at most |")
    print("|---|---|---|---|---|---|---|")
    for name in names or FILES:
        make, query, answer = FILES[name]
        scale = 10**6 / len(make(random.Random(1), 10**6))
        for megabytes in MEGABYTES:
            size = (harness.HOME / name).write_text(make(random.Random(1), int(megabytes * 10**6 * scale)))
            figures = watch([sys.executable, __file__, "--measure", f"{origin}/{name}", query, answer])
            print(f"| {name} | {size / 1e6:.1f} | {figures}", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        asyncio.run(measure(*sys.argv[2:]))
    else:
        main(sys.argv[1:])
