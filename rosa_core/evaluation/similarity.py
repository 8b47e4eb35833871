"""Semantic answer similarity (SAS): the cosine between sentence embeddings."""

import logging

from rosa_core.language.wording import say
from rosa_core.models.embedding import Embedder

EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"

embed = Embedder(EMBEDDING_MODEL, lambda: logging.getLogger(__name__).warning(say("run.no_sas", model=EMBEDDING_MODEL)))
