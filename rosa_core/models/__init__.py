"""Models that answer from views: on this machine, or on a server."""

from typing import TYPE_CHECKING

from rosa_core.decoding.candidates import Model
from rosa_core.settings import Settings, is_zerogpu

if TYPE_CHECKING:
    from rosa_core.models.local.model import LocalModel


def load_model(settings: Settings) -> Model:
    """The model that the settings ask for. Each back end is imported only if it is used."""
    if settings.endpoint:
        from rosa_core.models.endpoint import EndpointModel

        if is_zerogpu():
            from rosa_core.models.zerogpu import declare_unused_gpu

            declare_unused_gpu()
        return EndpointModel(settings)
    if is_zerogpu():
        # `spaces` must be imported before torch.
        from rosa_core.models.zerogpu import on_zerogpu

        model = _load_local(settings)
        return on_zerogpu(model, model.prompter.max_pixels)
    return _load_local(settings)


def would_be_slow(settings: Settings) -> bool:
    """`ModelInfo.is_slow`, without loading the model: a question that the print settles then never needs it."""
    if settings.endpoint or is_zerogpu():
        return False
    from rosa_core.models.local.machine import find_machine

    return find_machine(settings.device).device == "cpu"


def _load_local(settings: Settings) -> "LocalModel":
    from rosa_core.models.local.loading import load_local

    return load_local(settings)
