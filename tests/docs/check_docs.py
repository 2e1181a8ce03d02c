"""Checks the examples and links in README.md and docs/.

usage: check_docs.py ROOT excerpts | links | commands ARRIS | code CXX... | each-block CXX...
"""

import os
import re
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from recipe_inputs import make_inputs

FENCE = re.compile(r"^(?:<!-- from: (\S+) -->\n)?( *)```(\S*)\n(.*?)^\2```$", re.M | re.S)


@dataclass
class Block:
    page: Path
    line: int
    language: str
    text: str
    source: str | None

    def __str__(self) -> str:
        return f"{self.page}:{self.line}"


def pages() -> list[Path]:
    return sorted([*Path().glob("README.md"), *Path().glob("docs/**/*.md")])


def blocks(page: Path) -> Iterator[Block]:
    text = page.read_text(encoding="utf-8")
    for match in FENCE.finditer(text):
        line = text.count("\n", 0, match.start(4)) + 1
        yield Block(page, line, match[3], textwrap.dedent(match[4]), match[1])


def some_blocks(wanted: list[Block]) -> list[Block]:
    if not wanted:
        sys.exit("found no block to check")
    return wanted


def check_excerpts() -> Iterator[str]:
    for block in some_blocks([b for page in pages() for b in blocks(page) if b.source]):
        source = Path(block.source or "")
        lines = source.read_text(encoding="utf-8").splitlines(True) if source.is_file() else []
        size = block.text.count("\n")
        runs = (textwrap.dedent("".join(lines[i:i + size])) for i in range(len(lines)))
        if block.text not in runs:
            yield f"{block}: this is not in {source}"


def prose(page: Path) -> str:
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)$", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def check_links() -> Iterator[str]:
    for page in pages():
        for link in re.findall(r"\]\(([^):\s]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                yield f"{page}: the link to {link} leads nowhere"


def check_commands(arris: Path) -> Iterator[str]:
    """Runs each page's commands in order, in a folder of the page's own."""
    environment = {**os.environ, "PATH": f"{arris.parent}{os.pathsep}{os.environ['PATH']}"}
    shell_blocks = some_blocks([b for page in pages() for b in blocks(page) if b.language == "sh"])
    for page in pages():
        with tempfile.TemporaryDirectory() as folder:
            if page.name == "recipes.md":
                make_inputs(arris, Path(folder))
            for block in (b for b in shell_blocks if b.page == page):
                for command in re.findall(r"^arris .*", block.text.replace("\\\n", ""), re.M):
                    done = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=folder,
                                          env=environment, capture_output=True, text=True)
                    if done.returncode != 0:
                        yield f"{block}: {command}\n{done.stdout}{done.stderr}"


def compile_together(compiler: list[str], group: list[Block]) -> Iterator[str]:
    """Each block gets a namespace of its own, so that its names clash with no other's."""
    includes: list[str] = []
    bodies: list[str] = []
    include = re.compile(r"^#include .*", re.M)
    for number, block in enumerate(group):
        includes += include.findall(block.text)
        bodies.append(f'namespace block{number} {{\n#line {block.line} "{block.page}"\n'
                      f'{include.sub("", block.text)}}}')
    flags = ["-std=c++20", "-fsyntax-only", "-Werror=unused-result", "-DARRIS_STATIC_PLUGIN=docs",
             '-DPLUGIN_FILE="plugin.so"', "-x", "c++", "-"]
    done = subprocess.run(compiler + flags, input="\n".join(includes + bodies),
                          capture_output=True, text=True)
    if done.returncode != 0:
        yield done.stderr


def check(what: str, arguments: list[str]) -> Iterator[str]:
    code = [b for page in pages() for b in blocks(page) if b.language == "cpp" and not b.source]
    if what == "excerpts":
        yield from check_excerpts()
    elif what == "links":
        yield from check_links()
    elif what == "commands":
        yield from check_commands(Path(arguments[0]))
    elif what == "code":
        yield from compile_together(arguments, some_blocks(code))
    elif what == "each-block":
        for block in some_blocks(code):
            yield from compile_together(arguments, [block])
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    sys.exit("\n".join(check(sys.argv[2], sys.argv[3:])) or 0)
