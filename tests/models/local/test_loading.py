"""Choosing, downloading and quantising a model, and saying what to do when that fails."""

import errno
import hashlib
import json
import shutil
import socket
import threading
from dataclasses import astuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
import torch
from huggingface_hub import constants
from safetensors.torch import load_file, save_file
from transformers import AutoModelForImageTextToText, BitsAndBytesConfig
from transformers.integrations import replace_with_bnb_linear

from benchmarks.drawing import draw_label
from benchmarks.random_model import qwen_parts
from rosa_core.decoding.candidates import Prompt, Sampling
from rosa_core.errors import RosaError
from rosa_core.language.wording import say
from rosa_core.models import load_model
from rosa_core.models.local import machine
from rosa_core.models.local.families import ALIASES
from rosa_core.models.local.machine import FOOTPRINTS, Footprint, Machine, full_width_parts
from rosa_core.photo.views import Photo, View
from rosa_core.settings import Settings

GREEDY = Sampling(count=1, temperature=0, max_tokens=5)
COMMIT = "a" * 40


def fault_of(name, **options):
    with pytest.raises(RosaError) as raised:
        load_model(Settings(model=str(name), **{"device": "cpu", **options}))
    return raised.value.key


@pytest.mark.parametrize(
    ("device", "free_gb", "asked", "model", "precision", "rows"),
    [
        ("cuda", 15.3, "auto", "qwen3-vl", "none", 20),
        ("cuda", 11.9, "auto", "qwen3-vl", "none", 5),
        ("cuda", 11, "auto", "qwen3-vl", "4bit", 20),
        ("cuda", 7.2, "auto", "qwen3-vl", "4bit", 10),
        ("cuda", 5.5, "auto", "qwen3-vl-2b", "4bit", 10),
        ("cuda", 7.5, "none", "qwen3-vl-2b", "none", 10),
        ("cuda", 8, "8bit", "qwen3-vl", "8bit", 5),
        ("mps", 11, "auto", "qwen3-vl-2b", "none", 20),
    ],
)
def test_the_model_and_its_forked_samples_fit_the_free_memory(device, free_gb, asked, model, precision, rows):
    card, footprint = Machine(device, torch.bfloat16, free_gb * 1e9), FOOTPRINTS[model]
    assert card.default_model(asked, 5) == ALIASES[model]
    assert card.precision(footprint, asked, 5) == precision
    room = card.room(footprint, precision)
    assert room.rows >= rows and room.kept_bytes >= 4 * footprint.view_bytes
    assert footprint.weights(precision) + room.kept_bytes + room.rows * footprint.view_bytes < free_gb * 1e9 - 0.9e9


@pytest.mark.parametrize(("device", "free_gb"), [("cuda", 3.3), ("mps", 5.5), ("cpu", 128)])
def test_a_small_card_or_none_gets_the_small_model(device, free_gb):
    assert "SmolVLM-500M" in Machine(device, torch.bfloat16, free_gb * 1e9).default_model("auto", 5)


def test_the_memory_table_holds_for_the_full_size_shape(shared):
    config, _ = qwen_parts(json.loads((shared / "architectures/qwen3-vl-4b.json").read_text()))
    with torch.device("meta"):
        network = AutoModelForImageTextToText.from_config(config, dtype=torch.bfloat16)
        cache = network.get_decoder()(input_ids=torch.zeros((1, 1024 + 100), dtype=torch.long), use_cache=True).cache
    footprint = Footprint.of(network, 1024)
    assert astuple(footprint) == pytest.approx(astuple(FOOTPRINTS["qwen3-vl"]), rel=0.01)
    assert 0.9 < sum(layer.keys.nbytes + layer.values.nbytes for layer in cache.layers) / footprint.view_bytes <= 1

    skipped = full_width_parts(network)
    replace_with_bnb_linear(network, skipped, BitsAndBytesConfig(load_in_4bit=True))
    rounded = [name for name, module in network.named_modules() if type(module).__name__ == "Linear4bit"]
    assert len(rounded) == 36 * 7 and all("language_model" in name for name in rounded)


@pytest.mark.parametrize(
    ("build", "is_available", "key"),
    [(None, False, "cpu_torch"), ("13.0", False, "old_driver"), ("13.0", True, "old_card")],
)
def test_a_card_that_cannot_be_used_gives_the_processor_and_the_reason(
    folder, monkeypatch, capsys, build, is_available, key
):
    def no_kernel():
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.setattr(machine.shutil, "which", lambda name: name == "nvidia-smi")
    monkeypatch.setattr(machine, "_try_cuda", no_kernel)
    monkeypatch.setattr(torch.version, "cuda", build)
    with monkeypatch.context() as patch:
        patch.setattr(torch.cuda, "is_available", lambda: is_available)
        found = machine.find_machine()
        assert fault_of("smolvlm", device="cuda") == f"model.{key}"
    monkeypatch.setattr("rosa_core.models.local.loading.find_machine", lambda _: found)
    assert load_model(Settings(model=str(folder))).info.runs_on.startswith("cpu")
    assert capsys.readouterr().err.startswith(f"Running on the processor. {say(f'model.{key}')}\n")


def test_an_absent_device_is_named(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(machine.shutil, "which", lambda _: None)
    assert fault_of("smolvlm", device="cuda") == "model.no_device"


@pytest.mark.parametrize(("quantize", "layer"), [("4bit", "Linear4bit"), ("8bit", "Linear8bitLt")])
def test_quantised_smolvlm_reads_a_label(quantize, layer):
    model = load_model(Settings(model="smolvlm-256m", device="cpu", quantize=quantize))
    assert layer in {type(module).__name__ for module in model.network.modules()}
    assert layer not in {type(module).__name__ for module in model.network.get_encoder(modality="image").modules()}
    assert model.info.runs_on.endswith(quantize)
    [answer] = model.generate(Photo.of(draw_label(["COFFEE"])), [View()], Prompt("What is written?"), GREEDY)
    assert "coffee" in answer.text.lower()


@pytest.fixture
def folder(tiny_folder, tmp_path):
    return shutil.copytree(tiny_folder("idefics3"), tmp_path / "model")


def test_remote_code_never_runs_unasked(folder, tmp_path):
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    (folder / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}))
    assert fault_of(folder) == "model.remote_code"
    assert not (tmp_path / "ran").exists()


def test_a_damaged_folder_is_refused(folder, tmp_path):
    path = folder / "model.safetensors"
    save_file({name: value.clone() for name, value in load_file(path).items() if "connector" not in name}, path)
    assert fault_of(folder) == "model.unusable"
    path.write_bytes(path.read_bytes()[:1000])
    assert fault_of(folder) == "model.unusable"
    (folder / "config.json").write_text('{"model_type": "gpt2"}')
    assert fault_of(folder) == "model.unusable"
    assert fault_of(tmp_path / "no" / "such" / "folder") == "model.missing"


@pytest.fixture
def hub(folder, tmp_path, monkeypatch):
    """A stand-in for the hub on loopback, which serves `folder` as us/tiny, and an empty cache."""
    (folder / "unneeded.onnx").write_text("another format")
    hub = SimpleNamespace(refusal=None, cut_weights=False, asked=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            hub.asked.append(self.path)
            file, headers = folder / self.path.rsplit("/", 1)[-1], {"X-Repo-Commit": COMMIT}
            status, headers["X-Error-Code"] = hub.refusal or (404, "EntryNotFound")
            body = b""
            if not hub.refusal and self.path.split("?")[0] in (
                "/api/models/us/tiny",
                "/api/models/us/tiny/revision/main",
            ):
                status, body = 200, json.dumps({"id": "us/tiny", "sha": COMMIT}).encode()
            elif not hub.refusal and file.is_file():
                status, body = 200, file.read_bytes()
            self.send_response(status)
            for name, value in {
                **headers,
                "ETag": hashlib.sha256(body).hexdigest(),
                "Content-Length": len(body),
            }.items():
                self.send_header(name, value)
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(b"" if hub.cut_weights and file.suffix == ".safetensors" else body)

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}")
        monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", url)
        monkeypatch.setattr("transformers.utils.hub._hf_api", None)  # it keeps the address it was made with
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr("time.sleep", lambda _: None)  # between the client's retries
        resolve = socket.getaddrinfo

        def loopback_only(host, *more, **options):
            assert host == "127.0.0.1"
            return resolve(host, *more, **options)

        monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
        yield hub
        server.shutdown()


def test_an_interrupted_download_is_finished_next_time_and_then_no_network_is_needed(hub, photos, capsys):
    hub.cut_weights = True
    assert fault_of("us/tiny") == "model.offline"
    hub.cut_weights = False
    assert load_model(Settings(model="us/tiny", device="cpu")).info.revision == COMMIT
    assert not any("onnx" in path for path in hub.asked)
    assert "Downloading us/tiny" in capsys.readouterr().err

    hub.asked.clear()
    model = load_model(Settings(model="us/tiny", device="cpu"))
    assert len(model.generate(photos[0], [View()], Prompt("What?"), GREEDY)) == 1
    assert not hub.asked
    assert capsys.readouterr().err == f"Model: us/tiny on {model.info.runs_on}.\n"


@pytest.mark.parametrize(
    ("refusal", "key"),
    [((403, "GatedRepo"), "model.gated"), ((404, "RepoNotFound"), "model.missing"), ((503, ""), "model.offline")],
)
def test_a_refusal_says_what_to_do(hub, refusal, key):
    hub.refusal = refusal
    assert fault_of("us/tiny") == key


def test_offline_mode_without_the_model(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert fault_of("us/tiny") == "model.offline"


def test_a_full_disk_is_named(hub, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("huggingface_hub.file_download.http_get", full)
    assert fault_of("us/tiny") == "model.disk_full"
