"""`neurosim recall`: store some patterns in a Hopfield memory, and let it mend a damaged one."""

import json
from pathlib import Path
from typing import Any, get_args

import click
import numpy as np

import neurosim as ns
from neurosim.checks import check_number
from neurosim.cli.draw import write_drawing
from neurosim.cli.output import drafts, json_option, make_room, out_option, seed_option
from neurosim.cli.reading import is_scribble, most_pixels, parse_shape, read_start, read_stored
from neurosim.cli.terminal import note, say, show_side_by_side
from neurosim.graph.handle import counted
from neurosim.io.pictures.ink import Ink
from neurosim.learning.storage import RULES, StorageRule
from neurosim.patterns.damage import Side

NOISE = 0.2  # when no other damage is asked for
FILES = {
    "filmstrip": "recall.png",
    "animation": "recall.gif",
    "page": "recall.html",
    "drawing": "network.png",
    "network": "network.npz",
}
PATH = click.Path(path_type=Path)


@click.command()
@click.argument("paths", metavar="[PATTERNS]...", nargs=-1, type=PATH)
@click.option("--cue", "cue_file", type=PATH, metavar="FILE", help="Start from this picture.")
@click.option("--pattern", metavar="NAME", help="The pattern to damage.  [default: the first]")
@click.option(
    "--noise",
    type=float,
    metavar="SHARE",
    help=f"Flip this share of the pixels.  [default: {NOISE}, or 0 with --cue or --hide]",
)
@click.option("--hide", type=click.Choice(get_args(Side)), help="Make one half unknown.")
@click.option("--clamp", is_flag=True, help="Hold the known pixels, and only fill in the rest.")
@click.option(
    "--rule",
    type=click.Choice(list(RULES)),
    help="How the weights are worked out.  [default: projection]",
)
@click.option(
    "--shape",
    type=parse_shape,
    metavar="ROWSxCOLUMNS",
    help="Bring the patterns to this size.  [default: their own; large pictures are shrunk]",
)
@click.option(
    "--ink",
    type=click.Choice(get_args(Ink)),
    default="auto",
    show_default=True,
    help="Which part of a picture is the drawing.",
)
@click.option("--grey", "--gray", is_flag=True, help="Keep grey levels, in a dense memory.")
@click.option("--thicken/--no-thicken", default=True, help="Widen the strokes of a thin scribble.")
@seed_option
@out_option
@json_option
def recall(
    paths: tuple[Path, ...],
    cue_file: Path | None,
    pattern: str | None,
    noise: float | None,
    hide: Side | None,
    clamp: bool,
    rule: StorageRule | None,
    shape: tuple[int, int] | None,
    ink: Ink,
    grey: bool,
    thicken: bool,
    seed: int,
    out: Path,
    as_json: bool,
) -> None:
    """Store patterns in a Hopfield memory, and recall one.

    PATTERNS are pictures, text art or number tables, or folders of them. Without any, the memory
    holds the alphabet at 32x32. The cue is a damaged pattern, or a file of your own.

    \b
    Examples:
      neurosim recall
      neurosim recall --pattern G --hide bottom --clamp
      neurosim recall --rule hebb
      neurosim recall photographs/ --grey --hide left
      neurosim recall my-pictures/ --cue scribble.png
    """
    if cue_file and pattern is not None:
        raise click.UsageError("Give --cue or --pattern, not both: each says where to start.")
    if noise is None:
        noise = 0 if cue_file or hide else NOISE
    check_number("--noise", noise, 0, 1)

    if grey and (rule or not paths):
        raise click.UsageError("--grey needs pictures to store, and takes no --rule.")

    patterns = read_stored(
        paths, shape, cue_file, ink, grey, most_pixels(rule, None if grey else cue_file, ink)
    )
    damaged = None if cue_file else patterns.names[0] if pattern is None else pattern
    whole = read_start(cue_file, patterns.shape, ink, grey) if cue_file else patterns[damaged or 0]
    if cue_file and thicken and not grey and is_scribble(cue_file, whole):
        note(
            "The cue's thin strokes were thickened, "
            "to meet lines that they just miss (--no-thicken)."
        )
        whole = ns.thicken(whole)
    cue: Any = ns.add_noise(ns.Pictures([whole]) if grey else whole, noise, seed)
    cue = np.reshape(ns.occlude(cue, hide) if hide else cue, whole.shape)
    memory: Any = (ns.DenseMemory if grey else ns.Hopfield)(patterns.shape)
    files = {kind: out / name for kind, name in FILES.items()}
    make_room(files.values(), inputs=[*paths, *filter(None, [cue_file])])

    memory.store(patterns, **({"rule": rule} if rule else {}))
    if clamp and not np.isnan(cue).any():
        note("No pixel of the cue is unknown, so --clamp holds them all. Try it with --hide.")
    result = memory.recall(cue, seed, clamp=clamp)
    with drafts(files) as paths_to_write:
        _write(paths_to_write, memory, result)

    nearest = patterns[result.nearest or 0]
    strayed = damaged is not None and not np.array_equal(nearest, whole)
    if as_json:
        facts = {"damaged": damaged, "same_pattern": None if cue_file else not strayed}
        click.echo(json.dumps(_facts(memory, result) | facts | {"files": files}, default=str))
        return
    harm = [f"{noise:.0%} flipped"] * bool(noise) + [f"{hide} hidden"] * bool(hide)
    say(f"Memory: {_describe(memory)}")
    say(f"Cue: {', '.join([str(cue_file or repr(damaged)), *harm])}")
    shown = {"cue": result.cue, "result": result.state}
    show_side_by_side({k: np.nan_to_num(ns.binarize(v)) if grey else v for k, v in shown.items()})
    say(f"Verdict: {result.finding}")
    if strayed:
        say(f"{result.name!r} is a different pattern from the damaged one, {damaged!r}.")
    say(f"Ending: {result.course}" + ("" if grey else f" and {counted(_flips(result), 'flip')}"))
    say(f"Wrote {', '.join(FILES.values())} in {out}")


def _describe(memory: Any) -> str:
    sizes = len(memory.patterns), len(memory.neurons), len(memory.synapses)
    counts = map(counted, sizes, ["pattern", "neuron", "synapse"])
    return f"{', '.join(counts)}, {f'{memory.rule} rule' if hasattr(memory, 'rule') else 'dense'}"


def _flips(result: ns.Recall) -> int:
    """A pixel that only grows surer of its side has not flipped."""
    changes = result.trace.changes
    return int(np.count_nonzero(np.sign(changes["old"]) != np.sign(changes["new"])))


def _facts(memory: Any, result: ns.Recall) -> dict[str, Any]:
    keys = "verdict", "nearest", "name", "overlap", "converged", "ending", "sweeps"
    return {key: getattr(result, key) for key in keys} | {
        "flips": _flips(result),
        "shape": memory.shape,
        "rule": getattr(memory, "rule", "dense"),
        "names": result.stored.names,
        "overlaps": result.overlaps.tolist(),
        "unstable": list(memory.unstable()) if isinstance(memory, ns.Hopfield) else [],
    }


def _write(files: dict[str, Path], memory: ns.Network, result: ns.Recall) -> None:
    from neurosim.viz.canvas import offscreen

    ns.plot(result, offscreen(9, 6.2)).savefig(files["filmstrip"], dpi=130)
    ns.animate(result, files["animation"])
    ns.to_html(result, files["page"])
    write_drawing(memory, files["drawing"])
    ns.save(memory, files["network"])
