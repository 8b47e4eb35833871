"""A view and a prompt, as a model's inputs."""

import re
from typing import Any

from PIL import Image
from transformers import BatchFeature

from rosa_core.decoding.candidates import Prompt
from rosa_core.models.local.families import Family, Prefix


class Prompter:
    """Writes prompts in a family's form, and knows where the part that needs no question ends."""

    def __init__(self, processor: Any, family: Family, max_pixels: int = 0) -> None:
        self.processor = processor
        self.family = family
        self.max_pixels = max_pixels or family.max_pixels
        self._options = {**family.processor_options, **(family.one_tile if max_pixels <= family.max_pixels else {})}
        added = [token for token in processor.tokenizer.get_added_vocab() if len(token.strip()) > 1]
        self._control_token = re.compile(f"(?={'|'.join(map(re.escape, added)) or '(?!)'})(.)", re.DOTALL)
        self._stand_in = Prompt("A", instruction="") if family.prefix is Prefix.IMAGE else Prompt("A")
        self._stand_in_tokens = self._tokens(self._stand_in)
        other = self._tokens(Prompt("B", self._stand_in.instruction))
        self._prefix_length = _shared_length(self._stand_in_tokens, other)

    def text(self, prompt: Prompt) -> str:
        if self.family.plain_prompt:
            return self.family.plain_prompt.format(question=self._as_text(prompt.question))
        chat: list[dict[str, Any]] = [
            {"role": role, "content": [{"type": "text", "text": self._as_text(text)}]} for role, text in prompt.turns
        ]
        chat[0]["content"].insert(0, {"type": "image"})
        return self.processor.apply_chat_template(chat, add_generation_prompt=True, **self.family.template_options)

    def inputs(self, images: list[Image.Image], prompt: Prompt) -> BatchFeature:
        """The whole prompt once for each image, padded on the left."""
        text = self.text(prompt)
        start = self.processor.tokenizer.bos_token
        return self.processor(
            images=[[image] for image in images],
            text=[text] * len(images),
            return_tensors="pt",
            **({"add_special_tokens": False} if start and text.startswith(start) else {}),
            **({"padding": True, "padding_side": "left"} if len(images) > 1 else {}),
            **self._options,
        )

    def prefix_inputs(self, images: list[Image.Image]) -> BatchFeature:
        """The inputs up to where a question would start."""
        inputs = self.inputs(images, self._stand_in)
        whole = inputs["input_ids"].shape
        end = whole[1] - (len(self._stand_in_tokens) - self._prefix_length)
        return BatchFeature(
            {name: value[:, :end] if value.shape[:2] == whole else value for name, value in inputs.items()}
        )

    def after_prefix(self, prompt: Prompt) -> tuple[int, list[int]]:
        """How many of the prefix's last tokens this prompt lacks, and the tokens that follow those it has."""
        tokens = self._tokens(prompt)
        shared = _shared_length(self._stand_in_tokens[: self._prefix_length], tokens)
        return self._prefix_length - shared, tokens[shared:]

    def decode(self, tokens: list[int]) -> str:
        return self.processor.tokenizer.decode(tokens, skip_special_tokens=True).strip()

    def _tokens(self, prompt: Prompt) -> list[int]:
        return self.processor.tokenizer.encode(self.text(prompt), add_special_tokens=False)

    def _as_text(self, text: str) -> str:
        """Break up the likes of `<image>` with a space, so that they are read as the characters they are."""
        return self._control_token.sub(r"\1 ", text)


def _shared_length(one: list[int], other: list[int]) -> int:
    pairs = zip(one, other, strict=False)
    return next((index for index, (a, b) in enumerate(pairs) if a != b), min(len(one), len(other)))
