"""Writes the reference from the headers' comments. With --check, fails if the pages differ from what it would write.

The headers are formatted by clang-format, so a declaration is found by its indentation.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

DOCS = Path(__file__).resolve().parent
HEADERS = DOCS.parent / "include" / "foldwise"
NOTICE = "<!-- Written by docs/make_reference.py. Change the headers' comments, and run it again. -->"
TYPE = re.compile(r"(?:template <.*?> )?(?:requires.*? )?(struct|class|enum class|concept|using) (\w+)")
CODE = re.compile(
    r'(?:refuse|Error|worry|Finding|Finding \w+|throw_input_error)[({]\s*\{"(\w+)"|\bcause(?:_at)?\("(\w+)"'
    r'|\{\{"(\w+)"\},|refuse_cell\((?:[^";]|"[^"]*")*"(\w+)"\);|code = "(\w+)"'
)


@dataclass
class Declaration:
    comment: str
    lines: list[str] = field(default_factory=list)

    def head(self) -> str:
        """The declaration on one line, without its body, its attributes and what only delays compilation."""
        text = " ".join(re.sub(r"\s*//.*", "", line).strip() for line in self.lines).strip()
        text = re.sub(r"\[\[.*?\]\] |template <class = void> |, class = void|\binline |\bfriend ", "", text)
        text = re.sub(r"/\*(\w+)\*/", r"\1", text).replace("( ", "(")
        if (kind := TYPE.match(text)) and kind[1] != "using":
            return text[: kind.end()] if kind[1] == "concept" else text.split(" {")[0].rstrip(";")
        depth = 0
        for position, character in enumerate(text):
            if (
                depth == 0
                and text.startswith((" {", " : ", " try ", " requires requires"), position)
                and text[position - 1] != "="
            ):
                return text[:position]
            depth += (character in "({") - (character in ")}")
        return text.rstrip(";,")


def declarations(lines: list[str], indent: int, visible: bool) -> Iterator[Declaration]:
    """Those that begin at this indentation, outside private parts and the namespace `detail`."""
    comment: list[str] = []
    current: Declaration | None = None
    for line in [*lines, " " * indent + "// end"]:
        text = line.strip()
        begins = (
            len(line) - len(line.lstrip()) <= indent and bool(text) and not re.match(r"\{|\}(?!\s+// namespace)", text)
        )
        if current and (not begins or awaits_its_subject(current)):
            current.lines.append(line)
            continue
        if current:
            beside = re.findall(r"///< (.*)", current.lines[0] if len(current.lines) > 2 else "\n".join(current.lines))
            if visible:
                yield Declaration(" ".join([current.comment, *beside]).strip(), current.lines)
            current = None
        if text.startswith("///"):
            comment.append(text[4:])
            continue
        if text in ("public:", "private:", "protected:"):
            visible = text == "public:"
        elif re.match(r"(\}\s+// )?namespace (foldwise::)?detail", text):
            visible = text.startswith("}")
        elif text and not text.startswith(("#", "//", "}", "namespace", "static_assert")):
            current = Declaration(paragraphs(comment), [line])
        comment = []


def awaits_its_subject(declaration: Declaration) -> bool:
    """Whether all so far is a template's head, or a return type on a line of its own."""
    last = re.sub(r"//.*", "", declaration.lines[-1]).strip()
    return bool(last) and not last.endswith((";", "{", ",", "}"))


def paragraphs(lines: list[str]) -> str:
    """A comment as Markdown. Its indented lines, which are formulas and lists, keep a line each."""
    text = " ".join(f"<br>`{line.strip().replace('`', '')}`<br>" if line.startswith("  ") else line for line in lines)
    return text.replace("<br> <br>", "<br>").removesuffix("<br>")


def members(owner: Declaration, indent: int) -> Iterator[str]:
    kind = TYPE.match(owner.head())
    if not kind or kind[1] not in ("struct", "class", "enum class"):
        return
    whole = "\n".join(owner.lines).strip()
    if "{" not in whole:
        return
    body = whole[whole.index("{") + 1 : whole.rindex("}")]
    if "\n" not in body and kind[1] == "enum class":
        body = "\n".join(f"{' ' * (indent + 2)}{name.strip()}," for name in body.split(","))
    for member in declarations(body.split("\n"), indent + 2, kind[1] != "class"):
        if not re.search(r"= (delete|default)$|^(class|struct) \w+<", member.head()):
            yield " " * indent + item(member)
            yield from members(member, indent + 2)


def item(declaration: Declaration) -> str:
    return f"- `{declaration.head()}`" + (f": {declaration.comment}" if declaration.comment else "")


def section(header: Path, undocumented: list[str]) -> Iterator[str]:
    before, _, after = header.read_text().partition("#pragma once")
    name = header.relative_to(HEADERS).as_posix()
    yield f"\n## [{name}](../../include/foldwise/{name})\n"
    if before:
        yield paragraphs([line[3:] for line in before.splitlines()]) + "\n"
    for declaration in declarations(after.split("\n"), 0, True):
        head, kind = declaration.head(), TYPE.match(declaration.head())
        is_deduction_guide = re.search(r"(\w+)\(.*\) -> \1<", head)
        is_forward = kind and kind[1] != "using" and kind[1] != "concept" and "{" not in "".join(declaration.lines)
        if is_deduction_guide or (is_forward and not declaration.comment):
            continue
        if kind and not declaration.comment:
            undocumented.append(f"{name}: {kind[2]}")
        yield item(declaration)
        yield from ("  " + line for line in members(declaration, 0))


def faults_in_codes() -> Iterator[str]:
    """codes.md is written by hand, and must list the codes that the headers give, and no others."""
    code = "\n".join(header.read_text() for header in HEADERS.rglob("*.hpp"))
    given = {"".join(groups) for groups in CODE.findall(code)}
    rows = [line for line in (DOCS / "codes.md").read_text().splitlines() if line.startswith("|")]
    listed = set(re.findall(r"`([a-z_]+)`", "\n".join(rows)))
    yield from (f"codes.md lacks {name}" for name in sorted(given - listed))
    yield from (f"no header gives the code {name}" for name in sorted(listed) if f'"{name}"' not in code)


def main() -> int:
    folders = sorted(path.name for path in HEADERS.iterdir() if path.is_dir() and path.name != "detail")
    faults: list[str] = []
    pages = {DOCS / "reference" / "README.md": ["# Reference\n", "Every public name, by its header's folder.\n"]}
    pages[DOCS / "reference" / "README.md"] += [f"- [{folder}]({folder}.md)" for folder in folders]
    for folder in folders:
        headers = sorted((HEADERS / folder).glob("*.hpp"))
        pages[DOCS / "reference" / f"{folder}.md"] = [f"# {folder}/", *(x for h in headers for x in section(h, faults))]
    faults = [f"{name} has no /// comment" for name in faults] + list(faults_in_codes())
    for path, lines in pages.items():
        text = "\n".join([NOTICE, *lines]) + "\n"
        if "--check" not in sys.argv:
            path.parent.mkdir(exist_ok=True)
            path.write_text(text)
        elif not path.exists() or path.read_text() != text:
            faults.append(f"{path.name} is out of date; run docs/make_reference.py")
    print(*faults, sep="\n", end="\n" if faults else "", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
