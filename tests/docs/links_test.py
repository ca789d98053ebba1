"""Each link in the manual leads to a file and a heading, and each path that it names exists."""
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/README.md")]
# What `make install` writes has some of the same folders as the source tree.
INSTALLED = re.compile(r"lib/(libstrata.*\.(a|so.*)|strata/.*|pkgconfig/.*|cmake/.*)")


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


class Manual(unittest.TestCase):
    def test_links(self):
        links = [(page, link) for page in [*PAGES, ROOT / "CHANGELOG.md"]
                 for link in re.findall(r"\]\(((?!\w+:)[^)\s]+)\)", re.sub(r"`.*?`", "", prose(page)))]
        self.assertGreater(len(links), 100)
        self.assertEqual([(page.name, link) for page, link in links if not leads_somewhere(page, link)], [])

    def test_paths(self):
        """A path with a capital letter or a star in it is a pattern, such as pascal/library/NAME.pas."""
        folders = "|".join(re.escape(path.name) for path in ROOT.iterdir() if path.is_dir() and path.name != "build")
        paths = [(page.name, path.rstrip(".")) for page in PAGES for path in
                 re.findall(rf"(?<=[`\s])(?:{folders})/[a-z0-9_./-]*(?=[`\s])", page.read_text(encoding="utf-8"))]
        self.assertGreater(len(paths), 100)
        missing = [(name, path) for name, path in paths if not (ROOT / path).exists() and not INSTALLED.fullmatch(path)]
        self.assertEqual(missing, [])


if __name__ == "__main__":
    unittest.main()
