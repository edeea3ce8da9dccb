"""How the benchmark and the tests start Chromium: with no window, and off the network."""

import os
from pathlib import Path


def flags(new_folder: Path) -> list[str]:
    """Chromium keeps its state in the folder. As root, it starts only without its sandbox."""
    return ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
            "--disable-background-networking", "--disable-component-update", "--disable-sync",
            f"--user-data-dir={new_folder}", "--window-size=1280,900",
            *(["--no-sandbox"] if os.geteuid() == 0 else [])]
