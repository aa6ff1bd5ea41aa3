"""What each release stored: a folder for each, holding an unpacked backup. `make.py` makes one."""

import shutil
from pathlib import Path

FOLDER = Path(__file__).parent
RELEASES = sorted(
    (manifest.parent for manifest in FOLDER.glob("*/manifest.json")),
    key=lambda folder: [int(number) for number in folder.name.split(".")],
)
PROJECT = "Küste 海岸 desk"
#: The secret of the editor's API token.
TOKEN = "frv_of-the-stored-data"


def packed(release, folder):
    return Path(shutil.make_archive(folder / f"stored-{release.name}", "zip", release))
