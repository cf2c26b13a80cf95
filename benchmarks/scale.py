"""Analyse a large collection that is made by perturbing the records of a real workspace.

python benchmarks/scale.py SOURCE_WORKSPACE NEW_WORKSPACE --works 75000

The works go through the real writer. Each step runs as a user would run it, and its time is also
given as a ratio to the full analysis of the same run.
"""

import argparse
import hashlib
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

import vasari
from vasari.concepts.palette import find_nearest_swatch
from vasari.concepts.relations import binary_relations
from vasari.graph.analysis_inputs import (
    read_compositions,
    read_fingerprints,
    read_vectors,
    read_works,
)
from vasari.graph.server.local import LocalServer
from vasari.graph.works import split_into_batches, write_works
from vasari.pipeline.analysis.write_pool import WritePool
from vasari.records.catalogue import Artist, Credit, DateRange, Entry
from vasari.records.fingerprints import FINGERPRINT_DTYPE
from vasari.records.image_features import ImageFeatures, Regions
from vasari.records.works import Credits, ImageFile, Work
from vasari.workspace import Workspace


class Variations:
    """Work n varies source work n modulo their number, and each round of them has new artists."""

    def __init__(self, source: Workspace) -> None:
        works = read_works(source.graph).dropna(subset="year").sort_values("digest")
        ids = works["id"].tolist()
        self.source, self.works = source, works.to_dict("records")
        self.compositions = read_compositions(source.graph, works)
        self.compression = read_vectors(source.graph, "compression", ids).astype(float)
        self.spread = self.compression.std(axis=0)
        self.prints = np.frombuffer(
            b"".join(read_fingerprints(source.graph, ids)), FINGERPRINT_DTYPE
        )
        lines = source.query(
            "MATCH (w:Vasari:Artwork)-[:HAS_REGION]->(r) WITH w, r ORDER BY r.rank "
            "RETURN w.id, collect(r.outline), collect(r.spine)"
        )
        self.lines = {
            work: [tuple(np.reshape(line, (-1, 2)) for line in kind) for kind in kinds]
            for work, *kinds in lines.to_numpy()
        }

    def work(self, number: int) -> tuple[Work, ImageFeatures, Credits]:
        random = np.random.default_rng(number)
        series, row = divmod(number, len(self.works))
        real, year = self.works[row], self.works[row]["year"] + int(random.integers(-8, 9))
        digest = hashlib.sha256(str(number).encode()).hexdigest()
        credit = Credit(f"{real['artist']} {series + 1}")
        artist = Artist("-".join([*real["artists"], str(series + 1)]), credit.name)
        entry = Entry(
            row=number, title=f"Variation {number}", date=str(year), dates=DateRange(year, year),
            year=year, credits=(credit,), style=real["style"], collection="variations",
        )  # fmt: skip
        image = ImageFile(Path(f"/variations/{number}.jpg"), f"{number}.jpg", 0, 0, digest)
        work = Work(f"w{digest[:11]}", image, entry, None)
        return work, self._picture(row, random), ((credit, artist),)

    def _picture(self, row: int, random: np.random.Generator) -> ImageFeatures:
        real, table = self.works[row], self.compositions.take(np.array([row])).table
        for name in set(table.dtype.names) - {"swatch", "lab"}:
            table[name] *= random.lognormal(0, 0.1, table[name].shape)
        table["area"] = np.sort(table["area"] / max(table["area"].sum(), 1))[::-1]
        table["lab"] += random.normal(0, 4, table["lab"].shape)
        table["swatch"] = find_nearest_swatch(table["lab"])
        return ImageFeatures(
            extractor=real["extractor"],
            width=real["width"],
            height=real["height"],
            box=(0, 0, 1, 1),
            flags=(),
            compression=self.compression[row] + random.normal(0, 0.3 * self.spread),
            regions=Regions(table, *self.lines[real["id"]]),
            relations=binary_relations(table, *np.triu_indices(len(table), 1)),
            fingerprint=self._fingerprint(random),
            thumbnail=b"",
        )

    def _fingerprint(self, random: np.random.Generator) -> bytes:
        """A blend of shifted real miniatures, since a perturbed one would be a duplicate."""
        parts = self.prints[random.integers(len(self.prints), size=3)]
        shifted = [np.roll(grey, random.integers(64, size=2), (0, 1)) for grey in parts["grey"]]
        parts["grey"][0] = np.mean(shifted, axis=0)
        return parts[0].tobytes()

    def store(self, target: Workspace, numbers: range) -> None:
        with target.lock_for_writing(create=True) as graph, WritePool(graph) as writers:
            for batch in split_into_batches(numbers, 50):
                made = [self.work(number) for number in batch]
                credited = {work.id: makers for work, _, makers in made}
                writers.submit(write_works, graph, [pair[:2] for pair in made], credited)
                for number, (work, _, _) in zip(batch, made, strict=True):
                    thumbnail = target.get_thumbnail_path(work.id)
                    thumbnail.parent.mkdir(parents=True, exist_ok=True)
                    with suppress(FileExistsError):
                        os.link(
                            self.source.get_thumbnail_path(
                                self.works[number % len(self.works)]["id"]
                            ),
                            thumbnail,
                        )


def timed(workspace: Workspace, *words: str) -> tuple[float, float, float]:
    """A command's seconds, CPU seconds and peak gigabytes, the last two with the server's."""
    server = psutil.Process(LocalServer(workspace.folder).get_status().pid)
    command = [sys.executable, "-m", "vasari", *words, "--workspace", str(workspace.folder)]
    cpu, start = sum(server.cpu_times()[:2]) + sum(os.times()[2:4]), time.perf_counter()
    process, peak, done = psutil.Popen(command, stdout=subprocess.DEVNULL), [0], threading.Event()

    def watch() -> None:
        while not done.wait(0.1):
            with suppress(psutil.NoSuchProcess):
                peak.append(server.memory_info().rss + process.memory_info().rss)

    threading.Thread(target=watch).start()
    failed = process.wait()
    done.set()
    if failed:
        sys.exit(f"{' '.join(words)} failed")
    cpu = sum(server.cpu_times()[:2]) + sum(os.times()[2:4]) - cpu
    return time.perf_counter() - start, cpu, max(peak) / 1e9


def steps(variations: Variations, target: Workspace, works: int) -> Iterator[tuple[str, ...]]:
    yield ("analyze",)
    variations.store(target, range(works, works + 100))
    yield "analyze", "--update"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path)
    parser.add_argument("--works", type=int, default=7500)
    parser.add_argument("--store-only", action="store_true", help="make the collection, and stop")
    parser.add_argument(
        "--compare", action="store_true", help="check the update against a full one"
    )
    arguments = parser.parse_args()
    with vasari.open(arguments.source) as source, vasari.open(arguments.target) as target:
        variations = Variations(source)
        stored = target.status()["value"][0] if target.exists() else 0
        start = time.perf_counter()
        variations.store(target, range(stored, arguments.works))
        print(
            f"stored {arguments.works - stored} works in {time.perf_counter() - start:.0f} s",
            flush=True,
        )
        if arguments.store_only:
            return
        full = None
        for words in steps(variations, target, arguments.works):
            seconds, cpu, memory = timed(target, *words)
            full = full or seconds
            print(
                f"{' '.join(words)}: {seconds:.0f} s ({seconds / full:.2f} of a full analysis), "
                f"{cpu:.0f} CPU s, {memory:.1f} GB",
                flush=True,
            )
        disk = LocalServer(target.directory).get_status().disk_bytes
        print(
            f"database: {disk / 1e9:.1f} GB, {disk / arguments.works / 1e3:.0f} kB a work",
            flush=True,
        )
        if arguments.compare_pairs:
            updated = target.rank().set_index("id")["creativity"]
            target.analyze()
            agreement = updated.corr(target.rank().set_index("id")["creativity"], method="spearman")
            print(f"creativity after the update against a full analysis: Spearman {agreement:.4f}")


if __name__ == "__main__":
    main()
