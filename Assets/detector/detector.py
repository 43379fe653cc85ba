"""Finds vehicles and people in the pictures that `curbside detect` sends. The one argument names the model.

Each picture comes on standard input, as a line with its width and height, followed by its RGBA bytes. Each reply is a
line of JSON on standard output, with one of these keys:

    fetching  The size of the model in bytes. It is sent before the download starts.
    fetched   The share of the model that has arrived, from 0 to 1.
    device    The model is loaded, and runs on this device. Pictures can be sent from now on.
    boxes     What the last picture shows. Edges are fractions of the picture's width and height.
    error     Why the program cannot go on, in words for the user.
"""

# The libraries are installed on first use, so the type checker does not have them.
# mypy: disable-error-code="import-not-found, import-untyped"

import json
import math
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, TypedDict

import huggingface_hub as hub
import torch
import transformers
from PIL import Image
from torch.utils.mkldnn import MkldnnLinear
from torchvision.ops import box_iou

# The labels that detectors use, for each of MOTChallenge's classes: pedestrian, car, bicycle and motorbike.
LABELS = {
    1: {"person", "pedestrian", "people", "rider", "cyclist"},
    3: {"car", "truck", "bus", "van", "lorry", "taxi", "kart", "vehicle"},
    4: {"bicycle", "bike"},
    5: {"motorcycle", "motorbike", "scooter"},
}
# A box is kept if the model thinks it more likely right than wrong.
LEAST_SCORE = 0.5
# A box that is lower than this many pixels needs a far higher score. The model imagines cars in any distant clutter,
# and such boxes can seem to drive along.
SMALL_HEIGHT, LEAST_SCORE_WHEN_SMALL = 17, 0.95
# Two boxes of one class whose intersection over union is above this show the same object.
SAME_OBJECT_OVERLAP = 0.6
# Weights in other formats are pickles, which can run code when they are loaded.
MODEL_FILES = ["config.json", "preprocessor_config.json", "model.safetensors"]
FOLDER_ADVICE = (
    f"put a model's {', '.join(MODEL_FILES[:-1])} and {MODEL_FILES[-1]} in a folder, "
    "and run `curbside detect` with --model FOLDER"
)


class Refusal(Exception):
    """An error that the user can mend."""


class Box(TypedDict):
    edges: list[float]  # left, top, right and bottom
    score: float
    kind: int


def reply(**message: object) -> None:
    # The first newline ends any line that a library has left unfinished.
    print("\n" + json.dumps(message), flush=True)


def missing_files(folder: Path) -> list[str]:
    return [name for name in MODEL_FILES if not (folder / name).is_file()]


def download(name: str) -> Path:
    info = hub.model_info(name, files_metadata=True, timeout=30)
    if missing := [file for file in MODEL_FILES if file not in {sibling.rfilename for sibling in info.siblings}]:
        raise Refusal(f"this model has no {missing[0]}; choose an object detector for transformers")
    size = hub.get_hf_file_metadata(hub.hf_hub_url(name, MODEL_FILES[-1]), timeout=30).size or 1
    reply(fetching=size)
    blobs = Path(hub.constants.HF_HUB_CACHE, "models--" + name.replace("/", "--"), "blobs")
    with ThreadPoolExecutor() as pool:
        job = pool.submit(hub.snapshot_download, name, allow_patterns=MODEL_FILES)
        while wait([job], timeout=0.3).not_done:
            try:
                reply(fetched=max((file.stat().st_size for file in blobs.glob("*")), default=0) / size)
            except FileNotFoundError:
                continue  # A file is renamed when it is complete.
        return Path(job.result())


def model_folder(name: str) -> Path:
    """Returns the folder that holds the model. The hub is contacted only if the model is not on this machine yet."""
    if Path(name).is_dir():
        if missing := missing_files(Path(name)):
            raise Refusal(f"the folder has no {missing[0]}; {FOLDER_ADVICE}")
        return Path(name)
    try:
        cached = hub.try_to_load_from_cache(name, MODEL_FILES[-1])
        if isinstance(cached, str) and not missing_files(Path(cached).parent):
            return Path(cached).parent
        return download(name)
    except hub.errors.HFValidationError as error:
        raise Refusal("this is neither a folder nor a name on the Hugging Face hub, which is OWNER/MODEL") from error
    except Refusal:
        raise
    except Exception as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in (401, 403, 404):
            cause = "there is no such folder, and the Hugging Face hub offers no such model; check the name, or"
        elif isinstance(error, OSError) and error.strerror:
            cause = (
                f"the model cannot be saved in {hub.constants.HF_HUB_CACHE}: {error.strerror.lower()}; mend that, or"
            )
        else:
            cause = f"the Hugging Face hub cannot be reached at {hub.constants.ENDPOINT}; try again later, or"
        raise Refusal(f"{cause} {FOLDER_ADVICE}") from error


def speed_up_on_processor(model: Any) -> None:
    """Moves the heavy layers to oneDNN. Otherwise they use the system's BLAS, which can be many times slower."""
    if not torch.backends.mkldnn.is_available():
        return
    # With one thread, PyTorch would use BLAS for 1 x 1 convolutions.
    torch.set_num_threads(max(torch.get_num_threads(), 2))
    for parent in list(model.modules()):
        for name, layer in parent.named_children():
            # PyTorch's own attention layer reads its child's weights directly.
            if type(layer) is torch.nn.Linear and not isinstance(parent, torch.nn.MultiheadAttention):
                setattr(parent, name, MkldnnLinear(layer, torch.float))


class Detector:
    def __init__(self, folder: Path) -> None:
        local = {"local_files_only": True, "trust_remote_code": False}
        try:
            config = transformers.AutoConfig.from_pretrained(folder, **local)
            # The model's file holds the backbone's weights too, so they need not be fetched separately.
            config.use_pretrained_backbone = False
            self.model = transformers.AutoModelForObjectDetection.from_pretrained(folder, config=config, **local)
            self.processor = transformers.AutoImageProcessor.from_pretrained(folder, **local)
        except Exception as error:
            cause = str(error).strip().partition("\n")[0].partition(". ")[0]
            raise Refusal(f"transformers {transformers.__version__} cannot load this as a detector: {cause}") from error
        labels = {
            kind: [int(index) for index, label in config.id2label.items() if label.lower() in names]
            for kind, names in LABELS.items()
        }
        self.labels = {kind: indices for kind, indices in labels.items() if indices}
        if not self.labels:
            raise Refusal('this model has no label for a vehicle or a person, such as "car"; choose another')
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.model.eval().to(self.device)
        if self.device == "cpu":
            speed_up_on_processor(self.model)

    def find(self, picture: Any) -> list[Box]:
        # The picture is already as large as the time allows. Only a model that needs one exact size gets it resized.
        inputs = self.processor(images=picture, do_resize="height" in self.processor.size, return_tensors="pt")
        outputs = self.model(**inputs.to(self.device))
        # A van may be half car and half truck to the model. So the labels of each class are added into its first one.
        for indices in self.labels.values():
            total = outputs.logits[..., indices].logsumexp(-1)
            outputs.logits[..., indices] = -math.inf
            outputs.logits[..., indices[0]] = total
        found = self.processor.post_process_object_detection(outputs, threshold=LEAST_SCORE, target_sizes=[(1, 1)])[0]
        heights = (found["boxes"][:, 3] - found["boxes"][:, 1]) * picture.height
        is_believed = (heights >= SMALL_HEIGHT) | (found["scores"] >= LEAST_SCORE_WHEN_SMALL)
        boxes: list[Box] = []
        for kind, indices in self.labels.items():
            chosen = is_believed & (found["labels"] == indices[0])
            boxes += without_duplicates(found["boxes"][chosen], found["scores"][chosen], kind)
        return boxes


def without_duplicates(edges: Any, scores: Any, kind: int) -> Iterator[Box]:
    """Replaces the boxes that show one object by their mean, weighted by their odds of being right."""
    while len(scores):
        best = scores.argmax()
        same = box_iou(edges[best][None], edges)[0] > SAME_OBJECT_OVERLAP
        same[best] = True
        odds = scores[same].logit(eps=1e-4).exp()
        yield Box(edges=(odds @ edges[same] / odds.sum()).tolist(), score=scores[best].item(), kind=kind)
        edges, scores = edges[~same], scores[~same]


def main() -> None:
    transformers.logging.set_verbosity_error()
    torch.set_grad_enabled(False)
    detector = Detector(model_folder(sys.argv[1]))
    reply(device=detector.device)
    while line := sys.stdin.buffer.readline():
        width, height = map(int, line.split())
        picture = Image.frombytes("RGBA", (width, height), sys.stdin.buffer.read(4 * width * height))
        reply(boxes=detector.find(picture.convert("RGB")))


if __name__ == "__main__":
    try:
        main()
    except Refusal as refusal:
        reply(error=str(refusal))
        sys.exit(1)
