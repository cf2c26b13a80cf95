"""Install Vasari in ./.venv with nothing but Python, then run it.

python3 bootstrap.py demo        any `vasari` command
python3 bootstrap.py test        all tests, in two processes; or give arguments for pytest
"""

import compileall
import hashlib
import importlib.util
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV_DIRECTORY = ROOT / ".venv"
VENV_PYTHON = VENV_DIRECTORY / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install_package(extras: str) -> None:
    """Install Vasari with `extras`, unless that was done since its requirements last changed."""
    requirements = (ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes()
    digest = hashlib.sha256(requirements + os.fsencode(ROOT) + extras.encode()).hexdigest()[:16]
    marker_path = VENV_DIRECTORY / f"installed-{digest}"
    if marker_path.exists():
        return
    print("Installing Vasari in .venv. This takes a minute or two, once.", file=sys.stderr)
    # Debian's Python comes without ensurepip, but an outside pip can fill the environment.
    has_ensurepip = importlib.util.find_spec("ensurepip") is not None
    if not has_ensurepip and importlib.util.find_spec("pip") is None:
        sys.exit("This Python has no pip. On Debian or Ubuntu: sudo apt install python3-venv")
    if not is_environment_usable():
        venv.create(VENV_DIRECTORY, clear=True, with_pip=has_ensurepip, symlinks=os.name != "nt")
    pip = [sys.executable, "-m", "pip", "--python", VENV_PYTHON]
    if has_ensurepip:
        pip = [VENV_PYTHON, "-m", "pip"]
    options = ["--quiet", "--disable-pip-version-check", "--prefer-binary"]
    if sys.platform != "darwin":  # Some pinned versions have no wheels for older Macs.
        options += ["--constraint", "constraints.txt"]
    if subprocess.call([*pip, "install", *options, "pip", "--editable", f".{extras}"], cwd=ROOT):
        sys.exit("The installation failed, as pip says above. Correct that, and run this again.")
    compileall.compile_dir(ROOT / "vasari", quiet=1)  # pip skips this for an editable install.
    marker_path.touch()


def is_environment_usable() -> bool:
    """Return whether .venv exists, with pip and a supported Python."""
    check = "import pip, sys; sys.exit(sys.version_info < (3, 14))"
    return VENV_PYTHON.exists() and not subprocess.call(
        [VENV_PYTHON, "-c", check], stderr=subprocess.DEVNULL
    )


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 14):  # noqa: UP036 (this script runs before pip can check)
        sys.exit(f"Vasari needs Python 3.14 or later, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        install_package("[test,cluster,py2neo]")
        pytest_arguments = arguments[1:] or ["-n", "2", "--dist", "loadgroup", "--durations", "10"]
        return subprocess.call([VENV_PYTHON, "-m", "pytest", *pytest_arguments], cwd=ROOT)
    install_package("")
    return subprocess.call([VENV_PYTHON, "-m", "vasari", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
