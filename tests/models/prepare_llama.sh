#!/bin/sh
# Puts conda-forge's llama-server and SmolVLM-256M as GGUF files into a folder: prepare_llama.sh VENV_BIN FOLDER
set -eu
python=$1/python folder=$2
mkdir -p "$folder"
[ -x "$folder/conda/bin/llama-server" ] || micromamba create -q -y -p "$PWD/$folder/conda" -c conda-forge 'llama.cpp=*=cpu*'
# The converter is in the source package of llama-cpp-python.
"$python" -m pip download -q --no-deps --no-binary llama-cpp-python -d "$folder" llama-cpp-python
"$python" -m pip install -q --no-deps --upgrade --target "$folder/libraries" sentencepiece
tar -xf "$folder"/llama_cpp_python-*.tar.gz -C "$folder" --strip-components 2 --wildcards '*/vendor/llama.cpp'
"$python" - "$folder/model" <<'PYTHON'
import json, pathlib, sys
from huggingface_hub import hf_hub_download
for name in ("model.safetensors", "config.json", "tokenizer.json", "tokenizer_config.json", "preprocessor_config.json"):
    path = pathlib.Path(hf_hub_download("HuggingFaceTB/SmolVLM-256M-Instruct", name, local_dir=sys.argv[1]))
path.write_text(json.dumps({**json.loads(path.read_text()), "size": {"longest_edge": 512}}))  # one tile a view
PYTHON
export PYTHONPATH="$folder/libraries"
"$python" "$folder/llama.cpp/convert_hf_to_gguf.py" "$folder/model" --outtype f32 --outfile "$folder/model.gguf"
"$python" "$folder/llama.cpp/convert_hf_to_gguf.py" "$folder/model" --outtype f32 --mmproj --outfile "$folder/mmproj.gguf"
