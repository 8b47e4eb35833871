"""Models that answer from views: on this machine, or on a server."""

from rosa_core.decoding.candidates import Model
from rosa_core.settings import Settings, is_zerogpu


def load_model(settings: Settings) -> Model:
    """The model that the settings ask for. Each back end is imported only if it is used."""
    if settings.endpoint:
        from rosa_core.models.endpoint import EndpointModel

        return EndpointModel(settings)
    if is_zerogpu():
        # `spaces` must be imported before torch.
        from rosa_core.models.zerogpu import on_zerogpu

        return on_zerogpu(_load_local(settings))
    return _load_local(settings)


def _load_local(settings: Settings) -> Model:
    from rosa_core.models.local.loading import load_local

    return load_local(settings)
