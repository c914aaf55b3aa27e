"""`neurosim anneal`: split a graph's nodes into the two sides of lowest energy, or largest cut."""

import csv
import json
from pathlib import Path
from typing import Any

import click
import networkx as nx
import numpy as np

import neurosim as ns
from neurosim.cli.draw import write_drawing
from neurosim.cli.output import drafts, json_option, make_room, out_option, seed_option
from neurosim.cli.terminal import say
from neurosim.graph.handle import counted

FILES = {
    "chart": "annealing.png",
    "page": "annealing.html",
    "drawing": "partition.png",
    "partition": "partition.csv",
    "network": "network.npz",
}
COUNT = click.IntRange(min=1)


@click.command()
@click.argument("edges", type=click.Path(path_type=Path))
@click.option("--maxcut", is_flag=True, help="Cut as much weight as possible.")
@click.option(
    "--sweeps", type=COUNT, metavar="N", help="How long each run cools.  [default: 300 to 700]"
)
@click.option(
    "--runs", type=COUNT, default=32, metavar="N", show_default=True, help="The best is kept."
)
@seed_option
@out_option
@json_option
def anneal(
    edges: Path, maxcut: bool, sweeps: int | None, runs: int, seed: int, out: Path, as_json: bool
) -> None:
    """Split a graph in two by simulated annealing.

    EDGES is a G-set file, or has a line for each edge: two nodes, and perhaps a weight. A positive
    weight pulls its nodes to the same side, or with --maxcut, to opposite sides.

    \b
    Examples:
      neurosim anneal couplings.csv
      neurosim anneal G1.txt --maxcut --sweeps 2000 --json
    """
    graph = ns.read_edges(edges)
    machine = ns.Boltzmann.from_graph(graph)
    if maxcut:
        machine.synapses.weight = -machine.synapses.weight
    files = {kind: out / name for kind, name in FILES.items()}
    make_room(files.values(), inputs=[edges])
    result = machine.anneal(sweeps, runs, seed)
    with drafts(files) as paths_to_write:
        _write(paths_to_write, machine, result)

    facts = _facts(graph, result, maxcut)
    if as_json:
        click.echo(json.dumps(facts | {"files": files}, default=str))
        return
    hits, on = np.isclose(result.energies, result.energy, 1e-12, 0).sum(), (result.state > 0).sum()
    say(f"Graph: {counted(len(graph), 'node')}, {counted(facts['edges'], 'edge')}")
    say(f"Annealed: {counted(runs, 'run')} of {counted(facts['sweeps'], 'sweep')}")
    say(f"Lowest energy: {result.energy:,.10g}, reached by {counted(hits, 'run')}")
    if maxcut:
        say(f"Cut: {facts['cut']:,.10g}")
    say(f"Sides: {on:,} and {counted(len(graph) - on, 'node')}")
    say(f"Wrote {', '.join(FILES.values())} in {out}")


def _facts(graph: nx.Graph, result: ns.Annealing, maxcut: bool) -> dict[str, Any]:
    sides = dict(zip(graph, result.state.tolist(), strict=True))
    cut = sum(weight for a, b, weight in graph.edges(data="weight") if sides[a] != sides[b])
    return {
        "energy": result.energy,
        **({"cut": cut} if maxcut else {}),
        "nodes": len(graph),
        "edges": graph.number_of_edges(),
        "sweeps": len(result.temperatures),
        "runs": len(result.energies),
        "energies": result.energies.tolist(),
        "partition": sides,
    }


def _write(files: dict[str, Path], machine: ns.Boltzmann, result: ns.Annealing) -> None:
    from neurosim.viz.canvas import offscreen

    ns.plot(result, offscreen(9, 5.2)).savefig(files["chart"], dpi=130)
    ns.to_html(result, files["page"])
    write_drawing(machine, files["drawing"], ns.draw_cut)
    names = [_as_text(neuron.name) for neuron in machine.neurons]
    with files["partition"].open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([("node", "side"), *zip(names, result.state, strict=True)])
    ns.save(machine, files["network"])


def _as_text(name: str) -> str:
    """A name that a spreadsheet would run as a formula gets an apostrophe in front."""
    is_formula = name.startswith(tuple("=+-@")) and not name.removeprefix("-").isdecimal()
    return f"'{name}" if is_formula else name
