"""A peer's own Python, installed when it is first needed."""

import json
import subprocess
import sys
from dataclasses import dataclass
from os import environ
from pathlib import Path
from typing import Any

from comparison.bench import THREADS, say

TORCH = "torch==2.13.0+cpu" if sys.platform == "linux" else "torch==2.13.0"

_VARIABLES = {
    "OMP_NUM_THREADS": str(THREADS),
    "MKL_NUM_THREADS": str(THREADS),
    "PYTHONDONTWRITEBYTECODE": "",  # pip compiles nothing, so each start would, all over again
    "TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1",  # OpenNMT-py's checkpoints hold pickled options
}


@dataclass(frozen=True)
class Environment:
    """`needs` stands in for the package's own list, which may pin an old torch or add linters."""

    folder: Path
    package: str
    needs: list[str]

    def run(self, words: list[str | Path], log: Path) -> None:
        self.install()
        self._python(words, log)

    def ask(self, task: str, **arguments: Any) -> Any:
        """Call a function of the peer's script in workers/, in a new process."""
        script = Path(__file__).with_name("workers") / f"{self.folder.name}_worker.py"
        asked, answered = self.folder / "job.json", self.folder / "answer.json"
        self.folder.mkdir(exist_ok=True)
        asked.write_text(json.dumps(arguments, default=str))
        self.run([script, task, asked, answered], self.folder / f"{task}.log")
        return json.loads(answered.read_text())

    def install(self) -> None:
        done = self.folder / "env" / "installed"
        if done.exists():
            return
        say(f"Installing {self.package} in {done.parent}")
        subprocess.run([sys.executable, "-m", "venv", done.parent], check=True)
        for packages in (self.needs, ["--no-deps", self.package]):
            self._python(
                ["-m", "pip", "install", "--no-compile", *packages], self.folder / "pip.log"
            )
        done.touch()

    def _python(self, words: list[str | Path], log: Path) -> None:
        command = [self.folder / "env" / "bin" / "python", *words]
        with log.open("wb") as file:
            done = subprocess.run(command, env=environ | _VARIABLES, stdout=file, stderr=file)
        if done.returncode:
            tail = log.read_text("utf-8", "replace")[-2000:]
            sys.exit(f"{tail}\n{self.package} failed. Its output is in {log}.")
