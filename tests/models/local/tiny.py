"""A tiny random model of each family, with its real processor class."""

import torch
import transformers as hf

from benchmarks.random_model import chat_template, qwen_parts, small_tokenizer

TEXT = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 3,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "head_dim": 16,
    "vocab_size": 384,
    "pad_token_id": 0,
    "bos_token_id": 1,
    "eos_token_id": 2,
}
VISION = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "image_size": 32,
    "patch_size": 8,
}
SQUARE = {"height": 32, "width": 32}
_ROPE = {"rope_type": "default", "rope_theta": 100.0, "mrope_section": [2, 3, 3]}
_QWEN_VISION = {"depth": 2, "hidden_size": 32, "intermediate_size": 64, "num_heads": 2, "out_hidden_size": 32}
QWEN_SHAPES = {
    "qwen2_5_vl": {
        "text_config": {**TEXT, "rope_parameters": _ROPE},
        "vision_config": {**_QWEN_VISION, "fullatt_block_indexes": [1]},
    },
    "qwen3_vl": {
        "text_config": {**TEXT, "rope_parameters": _ROPE},
        "vision_config": {**_QWEN_VISION, "deepstack_visual_indexes": [0, 1], "num_position_embeddings": 16},
    },
    "qwen3_5": {
        "text_config": {
            **TEXT,
            "rope_parameters": {**_ROPE, "partial_rotary_factor": 1.0},
            "layer_types": ["linear_attention", "full_attention", "linear_attention"],
            "linear_key_head_dim": 8,
            "linear_value_head_dim": 8,
            "linear_num_key_heads": 2,
            "linear_num_value_heads": 2,
        },
        "vision_config": {**_QWEN_VISION, "num_position_embeddings": 16},
    },
}


def _tokenizer(*special):
    """The first of the special tokens has id 3."""
    return small_tokenizer(["<pad>", "<s>", "<|im_end|>", *special, "<|im_start|>"], bos_token="<s>")


def _smol(kind):
    name = {"idefics3": "Idefics3", "smolvlm": "SmolVLM"}[kind]
    processor = getattr(hf, f"{name}Processor")(
        image_processor=getattr(hf, f"{name}ImageProcessor")(max_image_size={"longest_edge": 32}),
        tokenizer=_tokenizer("<image>", "<fake_token_around_image>", "<global-img>", "<end_of_utterance>"),
        image_seq_len=4,
        chat_template=chat_template("<image>"),
        **({"video_processor": hf.SmolVLMVideoProcessor()} if kind == "smolvlm" else {}),
    )
    text = {**TEXT, "model_type": "llama"}
    config = hf.AutoConfig.for_model(kind, text_config=text, vision_config=VISION, image_token_id=3, pad_token_id=0)
    return config, processor


def _llava(kind):
    tiled = kind == "llava_next"
    grids = {"image_grid_pinpoints": [[32, 64], [64, 32], [64, 64]]} if tiled else {}
    images = hf.LlavaNextImageProcessor if tiled else hf.CLIPImageProcessor
    processor = (hf.LlavaNextProcessor if tiled else hf.LlavaProcessor)(
        image_processor=images(size={"shortest_edge": 32}, crop_size=SQUARE, **grids),
        tokenizer=_tokenizer("<image>"),
        patch_size=8,
        vision_feature_select_strategy="default",
        num_additional_image_tokens=1,
        chat_template=chat_template("<image>\n"),
    )
    text = {**TEXT, "model_type": "mistral", "sliding_window": None}
    vision = {**VISION, "model_type": "clip_vision_model"}
    return hf.AutoConfig.for_model(
        kind, text_config=text, vision_config=vision, image_token_index=3, **grids
    ), processor


def _mllama(kind):
    processor = hf.MllamaProcessor(
        hf.MllamaImageProcessor(size=SQUARE),
        _tokenizer("<|image|>", "<|python_tag|>"),
        chat_template=chat_template("<|image|>", start="<s>"),
    )
    vision = {**VISION, "num_global_layers": 1, "intermediate_layers_indices": [0], "vision_output_dim": 64}
    text = {**TEXT, "cross_attention_layers": [1]}
    return hf.MllamaConfig(text_config=text, vision_config=vision, image_token_index=3), processor


def _paligemma(kind):
    processor = hf.PaliGemmaProcessor(hf.SiglipImageProcessor(size=SQUARE, image_seq_length=16), _tokenizer("<image>"))
    config = hf.PaliGemmaConfig(
        text_config={**TEXT, "model_type": "gemma2", "sliding_window": 24},
        vision_config={**VISION, "model_type": "siglip_vision_model", "vision_use_head": False},
        image_token_index=3,
        projection_dim=32,
        hidden_size=32,
    )
    return config, processor


def _molmo2(kind):
    marks = ["<im_patch>", "<im_col>", "<im_start>", "<low_res_im_start>", "<frame_start>", "<im_end>", "<frame_end>"]
    processor = hf.Molmo2Processor(
        image_processor=hf.Molmo2ImageProcessor(size=SQUARE, patch_size=8, max_crops=4, overlap_margins=[1, 1]),
        video_processor=hf.Molmo2VideoProcessor(),
        tokenizer=_tokenizer(*marks, "<im_low>", "<|image|>", "<|video|>"),
        chat_template=chat_template("", start="<|image|>"),
    )
    heads = {"num_attention_heads": 2, "num_key_value_heads": 2, "head_dim": 16}
    adapter = {"hidden_size": 32, "intermediate_size": 64, "text_hidden_size": 32, "vision_feature_layer": [1, 0]}
    config = hf.Molmo2Config(
        text_config=TEXT,
        vision_config={**VISION, **heads, "image_size": [32, 32]},
        adapter_config={**adapter, **heads},
        image_patch_id=3,
    )
    return config, processor


BUILDERS = {
    **dict.fromkeys(QWEN_SHAPES, lambda kind: qwen_parts({"model_type": kind, **QWEN_SHAPES[kind]})),
    **dict.fromkeys(("idefics3", "smolvlm"), _smol),
    **dict.fromkeys(("llava_next", "llava"), _llava),
    "mllama": _mllama,
    "paligemma": _paligemma,
    "molmo2": _molmo2,
}


def save_tiny(kind, folder):
    config, processor = BUILDERS[kind](kind)
    torch.manual_seed(0)
    network = hf.AutoModelForImageTextToText.from_config(config)
    # Fresh weights are so small, and gates so shut, that a wrong position or a lost image would change nothing.
    with torch.no_grad():
        for parameter in network.parameters():
            parameter.add_(torch.randn_like(parameter), alpha=0.2)
    # Many stop tokens end samples at different steps; top_k is what some real checkpoints carry.
    network.generation_config = hf.GenerationConfig(
        eos_token_id=[2, *range(20, 384, 9)], pad_token_id=0, do_sample=True, top_k=1, repetition_penalty=1.5
    )
    network.save_pretrained(folder)
    processor.save_pretrained(folder)
