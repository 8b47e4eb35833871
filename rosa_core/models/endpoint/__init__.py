"""A model on a server that speaks the OpenAI chat API: vLLM, llama.cpp or OpenAI."""

from rosa_core.models.endpoint.model import EndpointModel

__all__ = ["EndpointModel"]
