"""For tests: a Harbor environment that is a folder of this machine. It isolates nothing."""

import asyncio
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from harbor.environments.base import BaseEnvironment, ExecResult

CONTAINER_PATH = re.compile(r"(?<![\w/.-])/(?=(?:installed-agent|logs|tests|solution)\b)")


class FolderEnvironment(BaseEnvironment):
    """Its root is $FOLDER_ROOT, where commands.log notes all that Docker would put on a command line."""

    @property
    def root(self) -> Path:
        return Path(os.environ["FOLDER_ROOT"])

    @staticmethod
    def type() -> str:
        return "folder"

    def local(self, text: str) -> str:
        return CONTAINER_PATH.sub(f"{self.root}/", text)

    def _validate_definition(self) -> None:
        """There is no image to build."""

    async def start(self, force_build: bool) -> None:
        for folder in ["app", "logs/agent", "logs/verifier", "logs/artifacts"]:
            (self.root / folder).mkdir(parents=True)

    async def stop(self, delete: bool) -> None:
        """The test looks at the folder, and then removes it."""

    async def upload_file(self, source_path: Path | str, target_path: str) -> None:
        shutil.copy(source_path, self.local(target_path))

    async def upload_dir(self, source_dir: Path | str, target_dir: str) -> None:
        shutil.copytree(source_dir, self.local(target_dir), dirs_exist_ok=True)

    async def download_file(self, source_path: str, target_path: Path | str) -> None:
        shutil.copy(self.local(source_path), target_path)

    async def download_dir(self, source_dir: str, target_dir: Path | str) -> None:
        shutil.copytree(self.local(source_dir), target_dir, dirs_exist_ok=True)

    async def exec(
        self,
        command: str,
        cwd: str | None = None,
        env: dict[str, str] | None = None,
        timeout_sec: int | None = None,
        user: str | int | None = None,
    ) -> ExecResult:
        """As in a container, a command inherits no variables, and outlives a wait that is cancelled."""
        variables = self._merge_env(env) or {}
        with (self.root / "commands.log").open("a") as log:
            print(variables, command, file=log)
        if "apt-get" in command:
            return ExecResult(stdout="", stderr="No packages are installed on this machine.", return_code=1)
        running = ThreadPoolExecutor(1).submit(
            subprocess.run,
            ["bash", "-c", self.local(command)],
            cwd=self.root / "app",
            env={"PATH": os.environ["PATH"], "HOME": str(self.root), **variables},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=timeout_sec,
        )
        # This holds up Harbor's timeouts until the agent makes the file, however slow the machine is.
        while not (running.done() or (self.root / "app/interrupt-me").exists()):
            wait([running], timeout=0.05)
        done = running.result() if running.done() else await asyncio.wrap_future(running)
        return ExecResult(stdout=done.stdout, stderr=done.stderr, return_code=done.returncode)
