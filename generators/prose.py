"""Completing the written pages, so that they need not repeat a figure or an output.

- A `console` block whose first line says `exit=N` is run, and gets the output of its commands. The last must end with
  that status. With `packer` on that line too, it is run only where the packer is installed.
- `<!-- insert NAME ARGUMENT -->` is replaced by what `generators.inserts.NAME` makes of the records.
- A link to a file of the repository outside docs/ becomes its label.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import fill

from generators.catalog import Catalog
from generators.inserts import INSERTS
from generators.languages import CHINESE
from generators.markup import blocks, fenced, relative_links, small
from lnnkb import UsageError
from lnnkb.inspection import find_packer_python

_SESSION = re.compile(r"^```console exit=(\d+)( packer)?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_INSERT = re.compile(r"<!-- insert ([\w-]+) ?([^>\n]*?) -->")
_LINK = re.compile(r"\[([^\]\n]+)\]\((\.\./[^)#\s]*)(#[^)\s]*)?\)")
_LABEL = re.compile(r" *(\w[\w ]{0,8}: +)?")
_TIMEOUT_SECONDS = 300
_COLUMNS = 92


class Prose:
    def __init__(self, catalog: Catalog, checkout: Path) -> None:
        self.catalog, self.checkout = catalog, checkout
        self._transcripts: dict[tuple[str, ...], list[str]] = {}

    def expand(self, name: str, content: str) -> str:
        content = _LINK.sub(lambda match: self._link(name, match), content)
        content = _INSERT.sub(lambda match: self._insert(name, match[1], match[2]), content)
        if not _SESSION.search(content):
            return content
        # A translation has the blocks of its original, and so its output.
        sessions = list(_SESSION.finditer(content))
        if (key := (name.removeprefix(CHINESE), *(match[0] for match in sessions))) not in self._transcripts:
            # The blocks of one page share a folder, so a later one can read what an earlier one wrote.
            with TemporaryDirectory() as folder:
                shutil.copytree(self.checkout / "examples", Path(folder, "examples"))
                self._transcripts[key] = [self._session(name, match, Path(folder).resolve()) for match in sessions]
        transcripts = iter(self._transcripts[key])
        return _SESSION.sub(lambda _: next(transcripts), content)

    def _link(self, name: str, match: re.Match[str]) -> str:
        docs = (self.checkout / "docs").resolve()
        target = (docs / name).parent.joinpath(match[2]).resolve()
        return match[1] if target.exists() and not target.is_relative_to(docs) else match[0]

    def _insert(self, name: str, insert: str, argument: str) -> str:
        if insert not in INSERTS:
            raise UsageError(f"docs/{name} asks for the insert {insert!r}; there are {', '.join(INSERTS)}")
        catalog = self.catalog.speaking("zh" if name.startswith(CHINESE) else "en")
        return relative_links(name, INSERTS[insert](catalog, *argument.split()))

    def _session(self, name: str, match: re.Match[str], folder: Path) -> str:
        commands = [line.removeprefix("$ ") for line in match[3].splitlines()]
        if match[2] and find_packer_python(self.catalog.matrix) is None:
            return blocks(
                fenced("\n".join(commands), "sh"),
                small("The output is missing: this site was built without the packer."),
            )
        transcript, status = [], 0
        for command in commands:
            status, output = self._run(name, command, folder)
            transcript += [fenced(command, "sh"), fenced(_wrapped(output), "{ .text .output .no-copy }")]
        if status != int(match[1]):
            raise UsageError(f"docs/{name} expects exit status {match[1]} of `{commands[-1]}`, but it is {status}")
        return blocks(*transcript)

    def _run(self, name: str, command: str, folder: Path) -> tuple[int, str]:
        program, *arguments = shlex.split(command)
        if program == "ls":
            paths = sorted(folder.joinpath(*arguments).iterdir())
            return 0, "  ".join(path.name + "/" * path.is_dir() for path in paths) + "\n"
        if program != "lnnkb":
            raise UsageError(f"docs/{name}: a block that is run may hold only lnnkb and ls, not `{command}`")
        # The guide's reader has installed the packer, whose release then answers. Other pages speak of the default.
        release = {"LNNKB_TOOLCHAIN": "" if "guide/" in name else self.catalog.release}
        done = subprocess.run(
            [sys.executable, "-m", "lnnkb", *arguments],
            cwd=folder,
            env={
                **os.environ,
                **release,
                "PYTHONPATH": str(self.checkout),
                "LNNKB_SIMULATORS": "",
                "PYTHONIOENCODING": "utf-8",
            },
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=_TIMEOUT_SECONDS,
        )
        return done.returncode, self._without_local_paths(done.stdout, folder)

    def _without_local_paths(self, output: str, folder: Path) -> str:
        output = output.replace(f"{folder}{os.sep}", "")
        if packer := find_packer_python(self.catalog.matrix):
            output = output.replace(str(packer.parent.parent), "PACKER_ENV")
        return output.replace(str(Path.home()), "~")


def _wrapped(output: str) -> str:
    """Long lines continue under their own text, clear of the label."""

    def wrap(line: str) -> str:
        label = _LABEL.match(line)
        return fill(
            line, _COLUMNS, subsequent_indent=" " * max(len(label[0]) if label else 0, 2), break_on_hyphens=False
        )

    return "\n".join(map(wrap, output.splitlines()))
