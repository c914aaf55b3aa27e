import networkx as nx
import pytest

import neurosim as ns
from neurosim.io.tables import edge_lists


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "edges").write_bytes(text if isinstance(text, bytes) else text.encode())
        return ns.read_edges(tmp_path / "edges")

    return read


def weights(graph):
    return {tuple(sorted(ends)): weight for *ends, weight in graph.edges(data="weight")}


@pytest.mark.parametrize(
    "text",
    [
        "1 2 1.5\n2 3 -2",
        "\ufeff1,2,1.5\r\n\r\n,,\r\n2,3,-2,\r\n",
        "1;2;1,5\n2;3;−2",
        "1 2 1,5\n2 3 -2",
        "1\t2\t1.5\n  2   3 -2",
        "# a graph\n1|2|1.5 # strong\n% more\n2|3|-2",
        "My graph\nMade in 2024, by me\n\ni,j,J\n1,2,1.5\n2,3,-2",
        "Weight,Type,Target,Source\n1.5,x,2,1\n-2,x,3,2",
        ",source,target,strength\n0,1,2,1.5\n1,2,3,-2",
        "1 2 {'weight': 1.5}\n2 3 {'weight': -2}",
        "1.000e+00 2.000e+00 1.500e+00\n2.000e+00 3.000e+00 -2.000e+00",
        "1 2 1.5\n2 1 1.5\n2 3 -2\n3 2 -2",
        "3 2 \r\n1 2 1.5\r\n2 3 -2\r\n",
    ],
)
def test_one_graph_in_many_forms(read, text):
    assert weights(read(text)) == {(1, 2): 1.5, (2, 3): -2}


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("a b", [("a", "b")]),
        ("1 2\n2 3\n3 1", [(1, 2), (2, 3), (1, 3)]),
        ("u v\n1 2\n2 3", [(1, 2), (2, 3)]),
        ("target,source\na,b\nb,c", [("a", "b"), ("b", "c")]),
        ("start end\nend x", [("end", "start"), ("end", "x")]),
        ("New York,Room #3\nRoom #3,Rome", [("New York", "Room #3"), ("Rome", "Room #3")]),
        ("007 7\n7 8", [("007", "7"), ("7", "8")]),
    ],
)
def test_unweighted(read, text, edges):
    assert weights(read(text)) == dict.fromkeys(edges, 1)


def test_a_gset_file_keeps_its_isolated_nodes_in_order(read):
    assert list(read("5 2\n4 2 1\n2 1 -1")) == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("write", [nx.write_edgelist, nx.write_weighted_edgelist])
def test_what_networkx_writes(tmp_path, write):
    graph = nx.les_miserables_graph()
    write(graph, tmp_path / "edges")
    assert weights(ns.read_edges(tmp_path / "edges")) == weights(graph)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no edges"),
        (b"a b\n\xff c", "UTF-8"),
        ("4 3\n1 2 1\n2 3 1", "line 1 announces 3 edges, but the file holds 2"),
        ("4 3\n1 2 1\n2 3 1\n3 4", "line 4 has no weight"),
        ("800 19176", "line 1 could be an edge, or the counts"),
        ("3 2\n1 2 1\n2 4 1", "line 3 has '4'"),
        ("9999999 1\n1 2 1", "limit is 1,000,000"),
        ("4 3\n1 2\n2 3\n1 4", "line 1 could be an edge, or the counts"),
        ("who whom\na b\nb c", "line 1 could be an edge or a heading"),
        ("a b 1\nb c 1\n\nb a 1", "line 4 repeats the edge of line 1"),
        ("a b 1\nb a 2", "line 2 repeats"),
        ("a b\na b", "line 2 repeats"),
        ("a b\nb b", "line 2 joins 'b' to itself"),
        ("a b x\nb c 1\nc a 1", "line 1 has 'x' where a weight"),
        ("a b x\nb c 1\nc d 1", "line 1 is not like the other edges"),
        ("a b 1\nb c 1e999", "line 2 has '1e999'"),
        ("a;b;1,500\nb;c;2", "line 1 has '1,500'"),
        ("1 2 3 4\n2 3 4 5", "line 1 has 4 cells"),
        ("from,to,year,km\na,b,2020,5", "which column is the weight"),
    ],
)
def test_mistakes_are_named(read, text, cause):
    with pytest.raises(ns.NeurosimError, match=cause):
        read(text)


def test_names_that_look_alike(read):
    with pytest.warns(ns.NeurosimWarning, match="'Ann' and 'ann'"):
        read("Ann Bob\nBob ann")
    assert len(read("Zoe\u0308 Bob\nZoë Cy")) == 3


def test_the_size_limit(read, monkeypatch):
    monkeypatch.setattr(edge_lists, "MAX_BYTES", 5)
    with pytest.raises(ns.NeurosimError, match="up to"):
        read("a b\nb c")
