"""Trains the adapter of the sentence encoder on pairs of questions and labels.

The adapter is a low-rank change (LoRA) to each linear layer of all-MiniLM-L6-v2. It learns to put a
question nearer to its own label than to the other labels of a batch. docs/training.md says how to run it.
"""

# PyTorch is too large to install for the type checker.
# mypy: disable-error-code="import-not-found"

import argparse
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import save_file
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup

HERE = Path(__file__).parent
RANK = 16
EPOCHS = 2
LEARNING_RATE = 1.5e-3
TEMPERATURE = 0.05
MAX_TOKENS = 40
# Neighbouring rows are about one kind of app, so a run of them gives labels that are hard to tell apart.
RUN = 12
RUNS_IN_BATCH = 4
# One run in this many is kept out of the training, to measure it.
TEST_EVERY = 24
# How many texts pass through the model at once.
CHUNK = 48


@dataclass(frozen=True)
class Row:
    """A label, as the path of sections that leads to it, and questions that it answers."""

    path: list[str]
    questions: list[str]

    def label(self, bare: bool = False) -> str:
        """The label as pwg encodes it: after its section, or alone if it has several words."""
        return self.path[-1] if bare and " " in self.path[-1] else " > ".join(self.path[-2:])


class Encoder:
    """The model with an adapter that can be trained."""

    def __init__(self, folder: Path) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        base = AutoModel.from_pretrained(folder, add_pooling_layer=False)
        layers = ["query", "key", "value", "dense"]
        # With alpha equal to the rank, a layer's change is the plain product of its two matrices.
        self.model = get_peft_model(base, LoraConfig(r=RANK, lora_alpha=RANK, target_modules=layers))
        self.model.eval()

    def encode(self, texts: list[str]) -> torch.Tensor:
        """A unit vector for each text. Texts of similar length are run together, to pad little."""
        order = sorted(range(len(texts)), key=lambda at: len(self.tokenizer.tokenize(texts[at])))
        sums = []
        for start in range(0, len(order), CHUNK):
            chunk = [texts[at] for at in order[start : start + CHUNK]]
            tokens = self.tokenizer(chunk, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
            states = self.model(**tokens).last_hidden_state
            sums.append((states * tokens["attention_mask"].unsqueeze(-1)).sum(1))
        return torch.nn.functional.normalize(torch.cat(sums)[torch.tensor(order).argsort()])

    def compare(self, rows: list[Row], labels: list[str]) -> tuple[torch.Tensor, torch.Tensor]:
        """The cosine of each question with each label, and the position of each question's own label."""
        questions = [question for row in rows for question in row.questions]
        own = torch.tensor([at for at, row in enumerate(rows) for _ in row.questions])
        return self.encode(questions) @ self.encode(labels).T, own

    def save(self, path: Path) -> None:
        """Writes `LAYER.down` and `LAYER.up`, whose product is added to `LAYER.weight`."""
        tensors = {}
        for name, value in self.model.named_parameters():
            layer, _, matrix = name.removeprefix("base_model.model.").partition(".lora_")
            if matrix:
                tensors[f"{layer}.{'down' if matrix.startswith('A') else 'up'}"] = value.detach().half()
        save_file(tensors, path)


def read_rows(path: Path) -> list[Row]:
    lines = (line.lower().split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    return [Row(label.split(" > "), questions) for label, *questions in lines]


def batches(rows: list[Row]) -> Iterator[list[Row]]:
    """One epoch. The runs begin at a random row, so that a row meets other neighbours each time."""
    shift = random.randrange(RUN)
    rows = rows[shift:] + rows[:shift]
    runs = [rows[start : start + RUN] for start in range(0, len(rows), RUN)]
    random.shuffle(runs)
    for start in range(0, len(runs), RUNS_IN_BATCH):
        yield [row for run in runs[start : start + RUNS_IN_BATCH] for row in run]


def report(encoder: Encoder, rows: list[Row], when: str) -> None:
    with torch.no_grad():
        cosines, own = encoder.compare(rows, [row.label() for row in rows])
    first = int((cosines.argmax(1) == own).sum())
    print(f"{when}: of {len(own)} test questions, {first} find their label first among {len(rows)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="the folder of all-MiniLM-L6-v2")
    parser.add_argument("--out", type=Path, default=HERE.parent / "src/encoder/adapter.safetensors")
    args = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    rows = read_rows(HERE / "question-pairs.tsv")
    test = [row for at, row in enumerate(rows) if at // RUN % TEST_EVERY == 0]
    training = [row for at, row in enumerate(rows) if at // RUN % TEST_EVERY != 0]
    epochs = [list(batches(training)) for _ in range(EPOCHS)]
    steps = sum(map(len, epochs))

    encoder = Encoder(args.model)
    optimizer = torch.optim.AdamW([one for one in encoder.model.parameters() if one.requires_grad], LEARNING_RATE)
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 15, steps)
    report(encoder, test, "Without the adapter")
    for number, epoch in enumerate(epochs, 1):
        for batch in epoch:
            cosines, own = encoder.compare(batch, [row.label(bare=random.random() < 1 / 3) for row in batch])
            torch.nn.functional.cross_entropy(cosines / TEMPERATURE, own).backward()
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        report(encoder, test, f"After epoch {number}")
    encoder.save(args.out)


if __name__ == "__main__":
    main()
