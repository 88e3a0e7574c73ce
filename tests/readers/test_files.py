"""Archives, graphs, limits, and adding to what is stored."""

import gzip
import subprocess
import sys
import zipfile

import pytest
import zstandard

import polardash
from polardash import PolardashError
from polardash.readers import limits
from tests.support import EXAMPLES

POSTS = (EXAMPLES / "posts.csv").read_bytes()
GRAPHS = {
    "GEXF": '<gexf xmlns="urn:any"><graph defaultedgetype="directed"><attributes class="node">'
    '<attribute id="0" title="Party"/></attributes><nodes><node id="1" label="ann"><attvalues>'
    '<attvalue for="0" value="D"/></attvalues></node><node id="2" label="bob"/></nodes>'
    '<edges><edge source="2" target="1" weight="3"/></edges></graph></gexf>',
    "GraphML": '<graphml><key id="p" for="node" attr.name="party"/><key id="w" for="edge" '
    'attr.name="weight"/><graph edgedefault="directed"><node id="ann"><data key="p">D</data></node>'
    '<edge source="bob" target="ann"><data key="w">3</data></edge></graph></graphml>',
    "GML": 'graph [ directed 1 node [ id 1 label "ann" party "D" ] node [ id 2 label "bob" ] '
    "edge [ source 2 target 1 ] edge [ source 2 target 1 value 2 ] ]",
}


@pytest.mark.parametrize("format", GRAPHS)
def test_graph_files(format, write):
    conversation = polardash.load(write(GRAPHS[format]))
    assert conversation.table("edges").to_numpy().tolist() == [["bob", "ann", 3]]
    assert conversation.table("accounts").set_index("account").party["ann"] == "D"


@pytest.mark.parametrize(
    "content", ["a,b,2.0\nb,c,1\n", "# ties\na b\na b\nb c\n", "From;To;Count\na;b;2\nb;c;1\n"]
)
def test_edge_lists_given_twice_count_once(content, write):
    edges = polardash.load(write(content), write(content, "copy")).table("edges")
    assert edges.to_numpy().tolist() == [["a", "b", 2], ["b", "c", 1]]


def test_packed_files_and_names_that_point_outside(write, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("../../escaped.gz", gzip.compress(POSTS))
        archive.writestr("more", zstandard.compress(POSTS))
        archive.writestr("README", "Some words about it.")
        archive.write(EXAMPLES / "follows.csv", "follows.csv")
    receipt = polardash.load(tmp_path / "all.zip").receipt
    assert (receipt["posts"], receipt["skipped"], receipt["follows"]) == (13, {"duplicate": 13}, 8)
    assert "README" in receipt["notes"][0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\xff\xd8\xff\xe0", "is a picture"),
        (b"BZh91AY&SY" + b"damaged" * 40, "cannot be unpacked"),
        ("colour,size\nred,3\nblue,4\n", "needs a header row"),
        (gzip.compress(b"a" * (8 << 20)), "unpacks to more than"),
        ('{"text": "' + "a" * 6000, "line 1 is longer than"),
        ('{"a":' * 1150 + "\n", "deeper than the limit"),
        ("[" * 5000, "deeper than the limit"),
    ],
    ids=range(7),
)
def test_refusals(content, message, write, monkeypatch):
    monkeypatch.setenv("POLARDASH_UNPACKED_MB", "1")
    monkeypatch.setattr(limits, "LINE_BYTES", 5900)
    with pytest.raises(PolardashError, match=message):
        polardash.load(write(content))


REFUSE_UNDER_A_CAP = """
import resource, sys
from polardash import PolardashError
from polardash.readers import read_dataset

held = int(open("/proc/self/statm").read().split()[5]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_DATA, (held + (int(sys.argv[1]) << 20),) * 2)
for path in sys.argv[2:]:
    try:
        read_dataset([path])
    except PolardashError as refusal:
        print(repr(refusal))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="The cap is Linux's")
def test_files_past_the_real_limits_are_refused_under_a_memory_cap(write):
    long = b"a" * (limits.LINE_BYTES * 3 // 2)
    refusals = [
        ("is empty", b""),
        ("is a picture", b"\x89PNG" + long),
        ("needs a header row", b"[" + b'{"n":1},\n' * 8_000_000 + b"{}]"),
        ("unpacks to more than 512 MB", zstandard.compress(long) * 11),
        ("line 2 is longer", b'{"author":"ann"}\n{"text":"' + long),
        ("line 2 is longer", b'{\n "text":"' + long + b'"}'),
        ("record that is longer", b'[{"text":"' + long + b'"}]'),
        ("text that is longer", b'<gexf><node id="' + long + b'"/></gexf>'),
        ("deeper than the limit", b"[" * len(long)),
    ]
    paths = [write(content, str(number)) for number, (_, content) in enumerate(refusals)]
    command = [sys.executable, "-c", REFUSE_UNDER_A_CAP, "256", *paths]
    said = subprocess.run(command, capture_output=True, text=True, timeout=60)
    for path in paths:
        path.unlink()
    assert said.stderr == ""
    for (message, _), line in zip(refusals, said.stdout.splitlines(), strict=True):
        assert message in line


def test_doubtful_cells_are_noted(write):
    rows = "source,target,weight,kind\nann,bob,3,ｒｅｐｏｓｔ\nAnn.,bob,n/a,repost\n"
    conversation = polardash.load(write(rows))
    assert sorted(conversation.table("edges").weight) == [1, 3]
    weights, names = conversation.receipt["notes"]
    assert "counts as 1 (1 of 2 rows)" in weights
    assert "“Ann.” and “Ann”" in names
