"""Resolution of an analysis's settings from the stored ones and the caller's options."""

import logging
from collections.abc import Mapping
from dataclasses import asdict, replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from vasari.errors import VasariError
from vasari.records.analysis import AnalysisSettings, AnalysisState
from vasari.session.sampling import check_seed

_MAX_TEMPORAL_PRIOR = 2**31 - 1

logger = logging.getLogger(__name__)


def resolve_settings(
    state: AnalysisState, options: Mapping[str, Any], *, reset: bool, update: bool
) -> AnalysisSettings:
    """Apply `options` to the settings of `state`, or to the defaults if `reset`.

    Parameters
    ----------
    options
        Fields of `AnalysisSettings`. None keeps the value, and ``temporal_prior=0`` removes the
        temporal prior.
    update
        Whether the analysis is an update, which cannot change the settings of a complete one.

    Raises
    ------
    VasariError
        If an option has the wrong type or is out of range, or if it conflicts with a stored
        setting or with `update`.
    """
    changes: dict[str, Any] = {
        name: _convert_option(name, value) for name, value in options.items() if value is not None
    }
    base = AnalysisSettings() if reset else state.settings
    if (
        changes.get("balance") == "ghsom"
        and "temporal_prior" not in changes
        and base.temporal_prior
    ):
        raise VasariError(
            f"`balance='ghsom'` conflicts with the stored setting "
            f"`temporal_prior={base.temporal_prior}`. Add `temporal_prior=0` to remove it."
        )
    settings = replace(base, **changes)
    if changes:  # Version 0.1.0 could store a larger seed, which works until a setting changes.
        check_seed(settings.seed)
    if update and state.is_complete:
        for name, value in _diff_settings(settings, state.settings).items():
            raise VasariError(
                f"`update=True` keeps the last analysis's settings, so it cannot change `{name}` "
                f"from {getattr(state.settings, name)} to {value}. Leave out `update=True`."
            )
    return settings


def log_settings(settings: AnalysisSettings) -> None:
    """Log those of `settings` that differ from the defaults, if any."""
    if differences := _diff_settings(settings, AnalysisSettings()):
        logger.info(
            "Settings that differ from the defaults: %s. To clear them: `analyze(reset=True)`.",
            ", ".join(f"`{name}={value!r}`" for name, value in differences.items()),
        )


def _diff_settings(settings: AnalysisSettings, reference: AnalysisSettings) -> dict[str, Any]:
    """Return the fields of `settings` whose values differ from those of `reference`."""
    return {
        name: value for name, value in asdict(settings).items() if value != getattr(reference, name)
    }


def _convert_option(name: str, value: object) -> object:
    """Convert `value` to the built-in type of the setting `name`, or raise `VasariError`."""
    is_boolean = isinstance(value, bool | np.bool_)
    match name:
        case "others_only":
            if not is_boolean:
                raise VasariError(f"`{name}` must be True or False, got {value!r}.")
            return bool(value)
        case "alpha":
            if is_boolean or not isinstance(value, Real):
                raise VasariError(f"`{name}` must be a number, got {value!r}.")
            return float(value)
        case "neighbours" | "seed" | "temporal_prior":
            if is_boolean or not isinstance(value, Integral):
                raise VasariError(f"`{name}` must be an integer, got {value!r}.")
            if name != "temporal_prior":
                return int(value)
            if not 0 <= int(value) <= _MAX_TEMPORAL_PRIOR:
                raise VasariError(
                    f"`{name}` must be between 0 and {_MAX_TEMPORAL_PRIOR}, got {value}."
                )
            return int(value) or None
    return value
