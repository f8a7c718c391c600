"""PyTorch on one thread. Usage: peers.py WORK, with the work's input as JSON on stdin. Prints JSON."""

import itertools
import json
import sys
import time
from typing import Any

import numpy as np
import stim
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

Json = dict[str, Any]


def cnn(rows: int, columns: int, filters: int, padded: bool) -> nn.Module:
    """The network of the paper's Methods, for fewer than 2,000 shots."""
    padding = "same" if padded else "valid"
    layers = nn.Sequential(
        nn.Unflatten(1, (1, rows, columns)),
        nn.Conv2d(1, filters, 4, padding=padding),
        nn.ReLU(),
        nn.Conv2d(filters, filters, 3, padding=padding),
        nn.ReLU(),
        nn.MaxPool2d(2 if rows > 1 else 1),
        nn.Dropout(0.2),
        nn.Flatten(),
    )
    features = layers(torch.zeros(1, rows * columns)).shape[1]
    return layers.extend([nn.Linear(features, 512), nn.ReLU(), nn.Dropout(0.2), nn.Linear(512, 1)])


def mlp(widths: list[int]) -> nn.Module:
    layers = [layer for pair in itertools.pairwise(widths) for layer in (nn.Linear(*pair), nn.ReLU())]
    return nn.Sequential(*layers[:-1])


def descend(optimizer: torch.optim.Optimizer, loss: Tensor) -> None:
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()


def speed(work: Json) -> Json:
    """Samples per second, on one batch that is made beforehand."""
    inputs, model = {
        "cnn-cone": (6 * 14, cnn(6, 14, 7, padded=True)),
        "cnn-10x20": (10 * 20, cnn(10, 20, 16, padded=False)),
        "mlp-wide": (16, mlp([16, 256, 128, 64, 1])),
    }[work["name"]]
    records = torch.randn(work["batch"], inputs).sign()
    labels = torch.randint(2, (work["batch"], 1)).float()
    optimizer = torch.optim.Adam(model.parameters(), fused=True)

    def rate() -> float:
        steps, started = 0, time.perf_counter()
        while (taken := time.perf_counter() - started) < work["seconds"]:
            descend(optimizer, binary_cross_entropy_with_logits(model(records), labels))
            steps += 1
        return float(steps * work["batch"] / taken)

    weights = sum(tensor.numel() for tensor in model.parameters())
    return {"samplesPerSecond": max(rate() for _ in range(work["repeats"])), "weights": weights}


def unpack(shots: Tensor, bits: int) -> list[Tensor]:
    """Records as ±1, axes, and outcomes as ±1, from the lab's `[axis, shot]` numbers."""
    signs = 1.0 - 2.0 * (shots.reshape(-1, 1) >> torch.arange(bits + 1) & 1)
    return [signs[:, 1:], torch.arange(3).repeat_interleave(shots.shape[1])[:, None], signs[:, :1]]


def bloch_loss(model: nn.Module, records: Tensor, axes: Tensor, outcomes: Tensor) -> Tensor:
    vectors = model(records)
    expected = vectors.gather(1, axes) * (1 + vectors.square().sum(1, keepdim=True)).rsqrt()
    return 1 - torch.log2(1 + (1 - 1e-6) * expected * outcomes).mean()


def decode(circuit: Json) -> tuple[float, float]:
    """The seconds and the held-out loss of one `mlp`, with the lab's shape, batch and validation share."""
    shots, held_out = torch.tensor(circuit["training"]), torch.tensor(circuit["heldOut"])
    bits, spared = max(1, int(shots.max()).bit_length() - 1), shots.shape[1] // 10
    validation, training = unpack(shots[:, :spared], bits), unpack(shots[:, spared:], bits)

    started = time.perf_counter()
    model = mlp([bits, 64, 64, 3])
    optimizer = torch.optim.AdamW(model.parameters(), lr=0.01, weight_decay=0.5, fused=True)
    best, best_state, waited = np.inf, {}, 0
    while waited < 4:
        for batch in torch.randperm(len(training[0])).split(256):
            descend(optimizer, bloch_loss(model, *(part[batch] for part in training)))
        with torch.no_grad():
            loss = float(bloch_loss(model, *validation))
        waited = 0 if loss < best - 0.0003 else waited + 1
        if loss < best:
            best, best_state = loss, {name: tensor.clone() for name, tensor in model.state_dict().items()}
    model.load_state_dict(best_state)
    with torch.no_grad():
        loss = float(bloch_loss(model, *unpack(held_out, bits)))
    return time.perf_counter() - started, loss


def decoders(work: Json) -> Json:
    seconds, losses = zip(*map(decode, work["circuits"]), strict=True)
    return {"seconds": sum(seconds), "loss": float(np.mean(losses))}


def purified_circuit(
    width: int, depth: int, rate: float, gates: list[stim.Tableau], rng: np.random.Generator
) -> tuple[stim.Circuit, list[tuple[int, int]]] | None:
    """A circuit up to its purification, with each measurement's step and offset. The reference is read last."""
    circuit, simulator, places = stim.Circuit(), stim.TableauSimulator(), []
    layer = f"H {width}\nCX {width} {width // 2}\n"
    for step in range(1, depth + 1):
        for site in range((step + 1 + width // 2) % 2, width, 2):
            pair = [site, (site + 1) % width]
            for gate in gates[rng.integers(len(gates))].to_circuit():
                layer += (
                    f"{gate.name} {' '.join(str(pair[target.value]) for target in gate.targets_copy())}\n"
                )
        measured = np.flatnonzero(rng.random(width) < rate)
        places += [(step, int(site) - width // 2) for site in measured]
        part, layer = stim.Circuit(f"{layer}M {' '.join(map(str, measured))}"), ""
        simulator.do(part)
        circuit += part
        if axis := simulator.peek_bloch(width)[0]:
            circuit.append(f"M{'_XYZ'[axis]}", [width])
            return circuit, places + [(step, width)]
    return None


def learns(circuit: stim.Circuit, places: list[tuple[int, int]], shots: int) -> bool:
    """Whether the paper's network, on the light-cone box, predicts 98% of 400 further shots."""
    depth, bits = places[-1][0], torch.tensor(circuit.compile_sampler(seed=1).sample(shots + 400)).float()
    images, labels = torch.zeros(len(bits), depth, 2 * depth + 2), bits[:, -1:]
    for column, (step, offset) in enumerate(places[:-1]):
        if -depth <= offset <= depth + 1:
            images[:, step - 1, offset + depth] = 1 - 2 * bits[:, column]
    images, spared = images.flatten(1), shots // 10
    model = cnn(depth, 2 * depth + 2, depth + 1, padded=True)
    optimizer = torch.optim.Adam(model.parameters(), fused=True)

    def accuracy(chosen: slice) -> float:
        with torch.no_grad():
            return float(((model.eval()(images[chosen]) > 0) == labels[chosen]).float().mean())

    # Far fewer epochs than the authors allow, and it stops at the first flawless validation.
    for _ in range(60):
        for batch in (spared + torch.randperm(shots - spared)).split(100):
            descend(optimizer, binary_cross_entropy_with_logits(model.train()(images[batch]), labels[batch]))
        if accuracy(slice(spared)) == 1:
            break
    return accuracy(slice(shots, None)) >= 0.98


def figure(work: Json) -> Json:
    """Fig. 3a with every shortcut: the true axis and depth only, and building the circuits is not timed."""
    rng, gates = np.random.default_rng(1), list(stim.Tableau.iter_all(2))
    rates = [rate for rate in work["p"] for _ in range(work["circuits"])]
    found = [purified_circuit(work["L"], work["T"], rate, gates, rng) for rate in rates]
    started = time.perf_counter()
    learned = [learns(*circuit, work["shots"]) for circuit in found if circuit]
    return {"seconds": time.perf_counter() - started, "learned": float(np.mean(learned))}


if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(1)
    # The first optimizer imports a compiler, which takes seconds.
    torch.optim.Adam([torch.zeros(1, requires_grad=True)]).step()
    run = {"speed": speed, "decoders": decoders, "figure": figure}[sys.argv[1]]
    print(json.dumps(run(json.load(sys.stdin))))
