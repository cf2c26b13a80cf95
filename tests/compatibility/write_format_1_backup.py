"""Write format_1.zip and format_1.json. Run it from a checkout of 0.1.0 (commit 79632b0), with
this directory copied into it.

    python -m tests.compatibility.write_format_1_backup DEMO_PAINTINGS_DIRECTORY WORKING_DIRECTORY

The workspace uses a non-default value for every stored option, so that a key which later code
fails to read cannot pass as its default.
"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import vasari
from tests.compatibility.snapshot import take_snapshot

NOTES_QUERY = """
MATCH (work:Artwork) WITH work ORDER BY work.id LIMIT 1
MATCH (artist:Artist)-[credit:CREATED]->(work)
SET work.note = 'relined', artist.note = 'left-handed', credit.note = 'signed'
CREATE (:Exhibition {opened: date('1913-02-17')})-[:SHOWED {room: 4}]->(work)
"""


def main(demo_directory, working_directory):
    image_directory = working_directory / "paintings"
    image_directory.mkdir(parents=True)
    rows = pd.read_csv(demo_directory / "catalogue.csv", dtype=str)[::5].drop(columns="note")
    for name in rows["file"]:
        shutil.copy(demo_directory / name, image_directory)
    catalogue = rows.rename(columns={"artist": "Hand"})
    catalogue.to_csv(working_directory / "list.csv", index=False)
    names = rows["artist"].unique()
    influences = pd.DataFrame({"influencer": names[:3], "influenced": names[1:4], "source": "p. 3"})
    influences.to_csv(working_directory / "influences.csv", index=False)
    artists = pd.DataFrame(
        {"artist": names[:2], "nationality": "Dutch", "ulan_id": [500000001, 500000002]}
    )
    artists.to_csv(working_directory / "artists.csv", index=False)
    vectors = pd.DataFrame(np.random.default_rng(0).normal(size=(len(rows), 4))).add_prefix("v")
    vectors.assign(file=rows["file"].to_numpy()).to_csv(working_directory / "v.csv", index=False)

    with vasari.open(working_directory / "workspace") as workspace:
        workspace.ingest(
            image_directory,
            working_directory / "list.csv",
            columns={"artist": "Hand"},
            collection="Attic",
            ensemble="quick",
        )
        workspace.analyze(
            neighbours=3, alpha=0.4, temporal_prior=20, others_only=True, palette="fitted", seed=7
        )
        workspace.layer.add("subject", vectors=working_directory / "v.csv")
        workspace.link(working_directory / "influences.csv", working_directory / "artists.csv")
        workspace.query(NOTES_QUERY, write=True)
        snapshot = json.dumps(take_snapshot(workspace), separators=(",", ":"))
        Path(__file__).with_name("format_1.json").write_text(snapshot + "\n", encoding="utf-8")
        workspace.db.backup(Path(__file__).with_name("format_1.zip"), overwrite=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
