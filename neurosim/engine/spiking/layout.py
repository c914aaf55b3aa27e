"""A spiking network as its kernel reads it. A branch is the part of an axon with one delay."""

import hashlib
from typing import Any, NamedTuple

import numpy as np

from neurosim.checks import Array
from neurosim.clock import on_tick
from neurosim.engine import kernels
from neurosim.engine.ordering import stages
from neurosim.engine.plastic import plastic, signs
from neurosim.engine.settling.circuit import axons
from neurosim.engine.sharing import sharing
from neurosim.errors import NeurosimError
from neurosim.graph.schedules.spikes_in_flight import still_booked
from neurosim.graph.storage.blocks import PRESENT, Listing, spans
from neurosim.graph.storage.tables import Tables
from neurosim.neurons.lif import LIF
from neurosim.neurons.sources import Poisson, SpikeTimes
from neurosim.neurons.spiking import SpikingModel


class Cells(NamedTuple):
    cells: Array
    sources: Array
    times: Array  # of every `SpikeTimes`, end to end
    potential: Array
    since: Array
    state: Array
    weights: Array
    first: Array  # for each branch, its first place in `synapses` and `targets`
    synapses: Array
    targets: Array
    owners: Array  # the neuron whose axon each branch is
    delays: Array
    first_delayed: Array  # each neuron's first delayed branch
    booked_times: Array
    booked_synapses: Array
    booked_targets: Array
    pending: Array  # these three are room to work in
    decays: Array
    wave: Array
    cost: int  # of one event, roughly


class Plastic(NamedTuple):
    kinds: Array  # for each rule, its place among those that are compiled, or −1
    numbers: Array  # for each rule, a row that is its `self` when compiled
    rule: Array  # for each synapse; empty if none is plastic
    sign: Array
    memory: Array
    first: Array  # for each neuron, its first place in `incoming`
    incoming: Array
    leader: Array  # for each synapse, the first of those tied to it; empty if none is tied
    next_tied: Array  # and the next, round a ring
    change: Array  # by leader: the sum so far in this instant, or NaN
    changed: Array  # the leaders that have one
    largest: float  # the largest size that a weight can have


class Models(NamedTuple):
    """The models in use, as arrays that the column "activation" indexes."""

    kinds: Array
    firsts: Array
    stops: Array
    times: Array
    own: list[int]


def lay_out(tables: Tables, key: int, slowness: int) -> Cells:
    neurons, size, wiring = tables.neurons, tables.neurons.count, tables.from_structure(axons)
    first, synapses, targets, first_delayed = tables.from_structure(_synapse_lists)
    models, booked = tables.from_structure(used_models), still_booked(tables)
    cells = _cells(tables, models)
    room, fan_out = (
        np.diff(first).max(initial=0) + 1,
        len(synapses) // max(len(first) - size, size, 1),
    )
    return Cells(
        cells=cells,
        sources=_sources(tables, models, cells, key),
        times=models.times,
        potential=neurons["potential"],
        since=neurons["since"],
        state=neurons["state"],
        weights=tables.synapses["weight"],
        first=first,
        synapses=synapses,
        targets=targets,
        owners=wiring.sources,
        delays=wiring.delays,
        first_delayed=first_delayed,
        booked_times=booked["time"].copy(),
        booked_synapses=booked["synapse"].astype(np.uint32),
        booked_targets=booked["target"].astype(np.uint32),
        pending=np.empty(room, np.uint32),
        decays=np.empty(room),
        wave=np.empty(size, np.int64),
        cost=(30 + fan_out) * slowness,
    )


def used_models(tables: Tables) -> Models:
    kernel, times, own = kernels.spiking, list[float](), list[int]()
    kinds, firsts, stops = np.zeros((3, len(tables.models)), np.int64)
    for number in np.unique(tables.neurons["activation"]).tolist():
        model, firsts[number] = tables.models[number], len(times)
        if isinstance(model, SpikeTimes):
            kinds[number] = kernel.TIMED
            times += model.times
        elif isinstance(model, Poisson):
            kinds[number] = kernel.POISSON
        elif type(model) is LIF:
            kinds[number] = kernel.LEAKY
        elif isinstance(model, SpikingModel):
            kinds[number] = kernel.OWN
            own.append(number)
        else:  # an input, which fires only when it is told to
            kinds[number] = kernel.SILENT
        stops[number] = len(times)
    return Models(kinds, firsts, stops, np.array(times, float), own)


def _cells(tables: Tables, models: Models) -> Array:
    kernel, neurons, numbers = kernels.spiking, tables.neurons, tables.neurons["activation"]
    cells, kinds = np.zeros(neurons.count, kernel.CELL), models.kinds[numbers]
    rates = neurons["rate"] / 1000
    np.divide(1, neurons["tau"], out=rates, where=kinds == kernel.LEAKY)
    is_mute = neurons["clamped"] | ~neurons["present"] | (kinds == kernel.POISSON) & (rates < 1e-99)
    cells["kind"], cells["rate"] = np.where(is_mute, kernel.SILENT, kinds), rates
    cells["drive"], cells["model"], cells["queued"] = neurons["bias"], numbers, np.inf
    for name in ("threshold", "reset", "refractory"):
        cells[name] = neurons[name]
        if models.own:  # which the user may have changed since
            values = np.zeros(len(models.kinds))
            values[models.own] = [getattr(tables.models[k], name) for k in models.own]
            np.copyto(cells[name], values[numbers], where=kinds == kernel.OWN)
    cells["near"] = cells["threshold"] - 1e-5 * np.abs(cells["threshold"]) - 1e-6
    return cells


def _sources(tables: Tables, models: Models, cells: Array, key: int) -> Array:
    kernel, neurons, numbers = kernels.spiking, tables.neurons, tables.neurons["activation"]
    sources, is_random = np.zeros(neurons.count, kernel.SOURCE), cells["kind"] == kernel.POISSON
    sources["first"], sources["stop"] = models.firsts[numbers], models.stops[numbers]
    sources["origin"] = np.where(is_random, tables.past.origin, neurons["origin"])
    sources["last"], sources["stage"] = -np.inf, tables.from_structure(stages)
    if is_random.any():  # a train follows from the seed, the neuron's name and its rate
        scramble = kernels.randomness.scramble
        named = scramble(tables.from_structure(_name_keys) ^ np.uint64(key))
        sources["key"] = scramble(named + neurons["rate"].view(np.uint64))
    new = np.flatnonzero(~neurons["begun"] & (sources["first"] < sources["stop"]))
    firsts, now = models.times[sources["first"][new]], float(on_tick(tables.past.now))
    for id, time in zip(new[firsts < now].tolist(), firsts[firsts < now], strict=True):
        if neurons.item("present", id):
            raise NeurosimError(
                f"{tables.names[id]!r} was given a spike at {time:g} ms, but the clock already "
                f"stands at {now:g}. For times from now on, write ns.SpikeTimes(sim.now + times)."
            )
    neurons["begun"][:] = True
    return sources


def _name_keys(tables: Tables) -> Array:
    keys = np.zeros(tables.neurons.count, np.uint64)
    for id in np.flatnonzero(tables.neurons["rate"]).tolist():
        name = tables.names[id].encode(errors="replace")
        keys[id] = int.from_bytes(hashlib.blake2b(name, digest_size=8).digest())
    return keys


def _synapse_lists(tables: Tables) -> tuple[Array, Array, Array, Array]:
    """The synapses of each branch one by one, since a spike visits each by itself anyway."""
    wiring, size = tables.from_structure(axons), tables.neurons.count
    lengths = wiring.segments[:, 2].astype(int)
    synapses, targets = (
        spans(start, start + lengths).astype(np.uint32) for start in wiring.segments.T[:2]
    )
    present = tables.synapses["flags"][synapses] & PRESENT != 0
    first = np.append(0, present.cumsum())[np.append(0, lengths.cumsum())[wiring.first]]
    first_delayed = size + wiring.sources[size:].searchsorted(np.arange(size))
    return first, synapses[present], targets[present], first_delayed


def plastic_layout(tables: Tables) -> tuple[Plastic, dict[int, Any], Any]:
    """Also, for each rule's number its compiled kind or None, and the code for those kinds."""
    by_rule = tables.from_structure(plastic)
    kind_of = {number: kernels.spike_rules.kind_of(tables.rules[number]) for number in by_rule}
    distinct = tuple(dict.fromkeys(filter(None, kind_of.values())))
    kinds, width = np.full(len(tables.rules), -1), 1
    rule = np.zeros(tables.synapses.count if by_rule else 0, np.int32)
    for number, listing in by_rule.items():
        rule[listing.ids] = number
        if kind := kind_of[number]:
            kinds[number] = distinct.index(kind)
            width = max(width, 1 + len(kind.variables) + len(kind.parameters))
    ids, _, targets = Listing.join(by_rule.values())
    order = targets.argsort(kind="stable")
    leader, next_tied = _rings(tables) if by_rule and tables.ties_weights else (ids[:0], ids[:0])
    layout = Plastic(
        kinds=kinds,
        numbers=np.zeros((len(kinds), width)),
        rule=rule,
        sign=tables.from_structure(signs),
        memory=tables.synapses["memory"] if by_rule else np.zeros((0, 0)),
        first=targets[order].searchsorted(np.arange(tables.neurons.count + 1)),
        incoming=ids[order],
        leader=leader,
        next_tied=next_tied,
        change=np.full(len(leader), np.nan),
        changed=np.zeros_like(leader),
        largest=float(np.finfo(tables.dtype.name).max),
    )
    return layout, kind_of, kernels.spike_rules.compiled(distinct)


def _rings(tables: Tables) -> tuple[Array, Array]:
    leader = np.arange(tables.synapses.count)
    tables.from_structure(sharing).follow(leader)
    order, next_tied = leader.argsort(kind="stable"), np.empty_like(leader)
    is_last = np.append(np.diff(leader[order]) != 0, True)
    next_tied[order] = np.roll(order, -1)
    next_tied[order[is_last]] = order[np.roll(is_last, 1)]
    return leader, next_tied
