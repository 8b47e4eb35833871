"""A Qwen model with random weights, for timing and parity where the real weights cannot be had."""

from collections.abc import Mapping, Sequence
from typing import Any

import transformers
from tokenizers import ByteLevelBPETokenizer

from rosa_core.decoding.candidates import SHORT_ANSWER

_QWEN_TOKENS = {
    "image_token_id": "<|image_pad|>",
    "video_token_id": "<|video_pad|>",
    "vision_start_token_id": "<|vision_start|>",
    "vision_end_token_id": "<|vision_end|>",
}


def small_tokenizer(special_tokens: Sequence[str], **roles: str) -> Any:
    """One token for each word of the usual prompt, as a real tokenizer has, and bytes for the rest."""
    trained = ByteLevelBPETokenizer()
    text = f"{SHORT_ANSWER} What does the label say?\nuser\nassistant"
    trained.train_from_iterator([text], min_frequency=1, show_progress=False, special_tokens=list(special_tokens))
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=trained._tokenizer, **{"eos_token": "<|im_end|>", "pad_token": "<pad>", **roles}
    )


def chat_template(image: str, start: str = "") -> str:
    return (
        start + "{% for turn in messages %}<|im_start|>{{ turn.role }}\n{% for part in turn.content %}"
        "{% if part.type == 'image' %}" + image + "{% else %}{{ part.text }}{% endif %}"
        "{% endfor %}<|im_end|>\n{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
    )


def qwen_parts(shape: Mapping[str, Any]) -> tuple[Any, Any]:
    """The configuration and the processor for a shape: the arguments of `AutoConfig.for_model`."""
    tokenizer = small_tokenizer(["<pad>", "<|im_start|>", "<|im_end|>", *_QWEN_TOKENS.values()])
    ids = {name: tokenizer.convert_tokens_to_ids(token) for name, token in _QWEN_TOKENS.items()}
    config = transformers.AutoConfig.for_model(**shape, **ids)
    older = config.model_type == "qwen2_5_vl"
    processor = (transformers.Qwen2_5_VLProcessor if older else transformers.Qwen3VLProcessor)(
        image_processor=transformers.Qwen2VLImageProcessor(
            patch_size=config.vision_config.patch_size, max_pixels=2**24
        ),
        video_processor=(transformers.Qwen2VLVideoProcessor if older else transformers.Qwen3VLVideoProcessor)(),
        tokenizer=tokenizer,
        chat_template=chat_template("<|vision_start|><|image_pad|><|vision_end|>"),
    )
    return config, processor
