"""The manual's C programs run, its links and names exist, and its reference is current."""

import re
import textwrap
from urllib.parse import unquote

import api_reference
import parameter_table
import pytest
from project import ROOT, STRICT_C, build_library, link_flags, project_files, run
from public_api import read_api

PAGES = project_files("*.md")
MANUAL = [page for page in PAGES if page.parent in (ROOT, ROOT / "docs")]
FENCE = re.compile(r"^ *```(\w*)[^\n]*\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def label(page):
    return str(page.relative_to(ROOT))


def c_blocks(page):
    blocks = FENCE.findall(page.read_text())
    return [textwrap.dedent(code) for language, code in blocks if language == "c"]


def without_code_blocks(page):
    return FENCE.sub("", page.read_text())


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)", without_code_blocks(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-") for text in headings}


def links(page):
    text = re.sub(r"`[^`]*`", "", without_code_blocks(page))
    found = re.findall(r"\]\(([^)\s]+)[^)]*\)|(?:src|href)=\"(.+?)\"|^\[.+\]: (\S+)", text, re.M)
    return [link for link in map("".join, found) if not re.match(r"\w+:|<repository-url>", link)]


def target_of(page, link):
    name = unquote(re.split("[#?]", link)[0])
    return (page.parent / name).resolve() if name else page


PROGRAMS = [
    pytest.param(code, id=f"{label(page)}-{number}")
    for page in PAGES
    for number, code in enumerate(c_blocks(page), start=1)
    if re.search(r"\bmain\(", code)
]


@pytest.fixture(scope="module")
def api():
    return read_api(ROOT / "include")


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    return build_library(tmp_path_factory.mktemp("library"), "-Dc_args=-fno-inline")


def output_of(code, libraries, folder):
    (folder / "program.c").write_text(code)
    flags = (*STRICT_C, "-pthread", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
    run("cc", *flags, f"-I{ROOT / 'include'}", "program.c", *link_flags(libraries), cwd=folder)
    return run(folder / "a.out", cwd=folder)


@pytest.mark.parametrize("code", PROGRAMS)
def test_program_compiles_and_runs(code, libraries, tmp_path):
    output = output_of(code, libraries, tmp_path)
    assert not re.search(r"\bnan\b", output)


def test_first_program_of_the_readme_prints_theta1_in_full(libraries, tmp_path):
    output = output_of(c_blocks(ROOT / "README.md")[0], libraries, tmp_path)
    (printed,) = re.findall(r"0\.43248\d{10,}", output)
    assert float(printed) == pytest.approx(0.43248633775803674, abs=5e-11)


@pytest.mark.parametrize("page", PAGES, ids=label)
def test_links_lead_somewhere(page):
    tracked = project_files()
    known = {*tracked, *(folder for path in tracked for folder in path.parents)}
    broken = []
    for link in links(page):
        target, anchor = target_of(page, link), link.partition("#")[2]
        is_section = anchor and target.suffix == ".md"
        if target not in known or (is_section and anchor not in anchors(target)):
            broken.append(link)
    assert not broken, " ".join(broken)


def test_readme_links_to_every_page_of_the_manual():
    readme = ROOT / "README.md"
    linked = {target_of(readme, link) for link in links(readme)}
    assert [label(p) for p in MANUAL if p.parent != ROOT and p not in linked] == []


@pytest.mark.parametrize("page", MANUAL, ids=label)
def test_functions_that_a_page_calls_exist(page, api):
    called = set(re.findall(r"\b(dp_\w+)\(", page.read_text()))
    assert called - set(api.functions) == set()


def test_api_reference_is_current():
    is_current = api_reference.PAGE.read_text() == api_reference.render()
    assert is_current, "run tests/docs/record"


def test_table_of_parameters_is_current(libraries):
    page = parameter_table.render(libraries)
    assert "| `gravity` | gravity, downward | m/s^2 | 9.80665 |" in page
    assert parameter_table.PAGE.read_text() == page, "run tests/docs/record"


def test_api_reference_has_every_public_name(api):
    page = api_reference.render()
    assert [name for name in (*api.functions, *api.typedefs) if f"### {name}\n" not in page] == []
    assert [name for name in api.constants if f"`{name} = " not in page] == []
    for struct, fields in api.structs.items():
        section = page.partition(f"### {struct}\n")[2].partition("\n#")[0]
        assert [f for f in fields if not re.search(rf"^\| `[^`]*\b{f}\b", section, re.M)] == []
