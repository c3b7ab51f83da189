#!/usr/bin/python3
"""Fails if a public name, parameter or return value has no Doxygen comment.

Doxygen's own warnings pass over enumerators, and over the functions of an undocumented namespace,
so this reads its XML. It first checks itself on tests/manual/undocumented.hpp.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

ROOT = Path(__file__).resolve().parent.parent
SETTINGS = """
INPUT = "{source}"
OUTPUT_DIRECTORY = "{output}"
RECURSIVE = YES
EXCLUDE_PATTERNS = "{source}/detail/*"
EXTRACT_ALL = YES
EXTRACT_STATIC = YES
MACRO_EXPANSION = YES
PREDEFINED = FASTGMM_API= FASTGMM_INLINE=inline FASTGMM_NOINLINE=
GENERATE_HTML = NO
GENERATE_LATEX = NO
GENERATE_XML = YES
XML_PROGRAMLISTING = NO
QUIET = YES
"""

# A file, a line, and what is wrong there.
Fault = tuple[str, int, str]


def text(element: Element, path: str) -> str:
    return "".join("".join(found.itertext()) for found in element.findall(path)).strip()


def has_description(entity: Element) -> bool:
    """Whether the comment says something besides its @param, @return and @throws."""
    paragraphs = entity.findall("briefdescription/para")
    paragraphs += entity.findall("detaileddescription/para")
    return any(
        (paragraph.text or "").strip()
        or any(child.tag not in ("parameterlist", "simplesect") for child in paragraph)
        for paragraph in paragraphs
    )


def described(entity: Element, kind: str) -> set[str]:
    items = entity.findall(f"detaileddescription//parameterlist[@kind='{kind}']/parameteritem")
    return {
        name.text or ""
        for item in items
        if text(item, "parameterdescription")
        for name in item.findall("parameternamelist/parametername")
    }


def template_parameters(entity: Element) -> Iterator[str]:
    for parameter in entity.findall("templateparamlist/param"):
        # Doxygen leaves the name of `class T` in its type.
        words = text(parameter, "type").replace("...", " ").split()
        if name := text(parameter, "declname"):
            yield name
        elif len(words) == 2 and words[0] in ("class", "typename"):
            yield words[1]


def returns_a_value(function: Element) -> bool:
    specifiers = {"constexpr", "explicit", "friend", "inline", "static", "virtual"}
    words = [word for word in text(function, "type").split() if word not in specifiers]
    is_conversion = text(function, "name").startswith("operator ")
    return is_conversion or words not in ([], ["void"])


def is_implied(member: Element) -> bool:
    """A deleted function, or a defaulted copy, move or destructor, does what the language says."""
    arguments = text(member, "argsstring").replace(" ", "")
    is_default_constructor = arguments.startswith("()") and "~" not in text(member, "name")
    return arguments.endswith("=delete") or (
        arguments.endswith("=default") and not is_default_constructor
    )


def omissions(entity: Element) -> Iterator[str]:
    if not has_description(entity):
        yield "has no description"
    for name in template_parameters(entity):
        if name not in described(entity, "templateparam"):
            yield f"has no @tparam {name}"
    for parameter in entity.findall("param"):
        name = text(parameter, "declname") or text(parameter, "defname")
        if name and name not in described(entity, "param"):
            yield f"has no @param {name}"
    if entity.get("kind") in ("function", "friend") and returns_a_value(entity):
        if not text(entity, "detaileddescription//simplesect[@kind='return']"):
            yield "has no @return"


def public_entities(compound: Element) -> Iterator[tuple[str, Element, Element]]:
    """Yields each public name of a class, namespace or file, its element, and where it is."""
    scope = text(compound, "compoundname")
    if "detail" in scope.split("::") or compound.get("prot") == "private":
        return
    if compound.get("kind") in ("class", "struct", "union"):
        yield scope, compound, compound
    for member in compound.iter("memberdef"):
        is_friend_class = member.get("kind") == "friend" and not text(member, "argsstring")
        if member.get("prot") == "private" or is_friend_class or is_implied(member):
            continue
        name = text(member, "name")
        yield name, member, member
        for enumerator in member.findall("enumvalue"):
            yield f"{name}::{text(enumerator, 'name')}", enumerator, member


def check(source: Path) -> tuple[list[Fault], str]:
    """Returns the omissions, and Doxygen's own complaints, such as a @param that names nothing."""
    faults: set[Fault] = set()
    count = 0
    with tempfile.TemporaryDirectory() as output:
        settings = SETTINGS.format(source=source, output=output)
        run = subprocess.run(
            ["doxygen", "-"], input=settings, text=True, capture_output=True, check=True, cwd=ROOT
        )
        for page in Path(output).glob("xml/*.xml"):
            for compound in ElementTree.parse(page).iter("compounddef"):
                for name, entity, place in public_entities(compound):
                    count += 1
                    where = place.findall("location")[0].attrib
                    for omission in omissions(entity):
                        faults.add((where["file"], int(where["line"]), f"{name} {omission}"))
    if count == 0:
        sys.exit(f"Doxygen found no public name in {source}")
    return sorted(faults), run.stderr


def check_self() -> None:
    """The sample's comments that start with `// !` list all that must be found in it."""
    sample = ROOT / "tests/manual/undocumented.hpp"
    lines = [line.strip() for line in sample.read_text().splitlines()]
    expected = {line.removeprefix("// ! ") for line in lines if line.startswith("// ! ")}
    found = {message for _, _, message in check(sample)[0]}
    if not expected or found != expected:
        sys.exit(f"In {sample}, this missed {expected - found} and added {found - expected}")


def main() -> int:
    check_self()
    faults, complaints = check(ROOT / "include/fastgmm")
    for file, line, message in faults:
        print(f"{file}:{line}: {message}", file=sys.stderr)
    print(complaints, end="", file=sys.stderr)
    return 1 if faults or complaints else 0


if __name__ == "__main__":
    sys.exit(main())
