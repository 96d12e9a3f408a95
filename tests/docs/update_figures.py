"""Rewrites the manual's measured figures and examples. Start it with scripts/update-figures.

A group of figures owns the text between its marks in docs/figures.md. The first paragraph there is
its headline, which the README repeats.
"""

import argparse
import os
import re
import subprocess
import tempfile
from datetime import date
from pathlib import Path

from figure_groups import GROUPS, Group

ROOT = Path(__file__).resolve().parents[2]
FIGURES = ROOT / "docs/figures.md"
EXAMPLES = "examples"


def output_of(script: str, folder: Path = ROOT) -> str:
    """What a shell script prints, with the built program on its PATH."""
    path = f"{ROOT / 'build'}{os.pathsep}{os.environ['PATH']}"
    run = subprocess.run(
        ["sh", "-ec", script],
        cwd=folder,
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    )
    if run.returncode != 0:
        raise SystemExit(f"{script}\nexited with {run.returncode}:\n{run.stdout}")
    return run.stdout


def block(page: Path, mark: str) -> re.Match[str]:
    found = re.search(rf"<!-- {mark} -->\n(.*?)<!-- end -->", page.read_text(), re.DOTALL)
    if not found:
        raise SystemExit(f"{page} has no block <!-- {mark} -->")
    return found


def rewrite(page: Path, mark: str, text: str) -> None:
    old = block(page, mark)
    page.write_text(f"{old.string[: old.start(1)]}{text}\n{old.string[old.end(1) :]}")


def write_figures(name: str, group: Group, output: str) -> None:
    try:
        text = group.render(output)
    except (LookupError, ValueError) as error:
        raise SystemExit(f"{name}: cannot read this output ({error!r}):\n{output}") from error
    rewrite(FIGURES, f"figures:{name}", f"{text}\n\nMeasured on {date.today()}.")


def write_headlines() -> None:
    lines = []
    for name, group in GROUPS.items():
        if group.in_readme:
            found = block(FIGURES, f"figures:{name}")
            section = re.findall(r"^## (.*)", found.string[: found.start()], re.MULTILINE)[-1]
            anchor = re.sub(r"[^\w -]", "", section.lower()).replace(" ", "-")
            headline = found[1].split("\n\n")[0]
            lines.append(f"- [{section}](docs/figures.md#{anchor}): {headline}")
    rewrite(ROOT / "README.md", "headlines", "\n".join(lines))


def write_examples(page: Path) -> None:
    """Runs the page as docs_test.cpp does. A `text` block shows what the last `sh` block prints."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "scenarios").symlink_to(ROOT / "scenarios")
        printed = ""

        def follow(found: re.Match[str]) -> str:
            nonlocal printed
            language, text = found.groups()
            if language == "yaml":
                (folder / "crawler.yaml").write_text(text)
            elif language == "sh":
                printed = output_of(text, folder)
            return f"```text\n{printed}```" if language == "text" else found[0]

        fenced = re.compile(r"^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)
        page.write_text(fenced.sub(follow, page.read_text()))


def main() -> None:
    names = [EXAMPLES, *GROUPS]
    parser = argparse.ArgumentParser("scripts/update-figures", description=__doc__)
    listed = ", ".join(names)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"{listed}; by default all")
    chosen = parser.parse_args().groups
    if unknown := [name for name in chosen if name not in names]:
        parser.error(f"no group {', '.join(unknown)}; choose from {listed}")

    for name in chosen or names:
        print(name, end=": ", flush=True)
        before = os.times()
        if name == EXAMPLES:
            for page in [ROOT / "docs/tutorial.md", *sorted(ROOT.glob("docs/howto-*.md"))]:
                write_examples(page)
        else:
            write_figures(name, GROUPS[name], output_of(GROUPS[name].command))
            write_headlines()
        after = os.times()
        cpu_s = after.children_user + after.children_system
        print(f"{cpu_s - before.children_user - before.children_system:.0f} s of CPU time")


if __name__ == "__main__":
    main()
