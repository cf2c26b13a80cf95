"""The wording of the methods paragraph, from the facts about one analysis."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from vasari.records.analysis import DATE_RANGE_LIMIT_YEARS, AnalysisState
from vasari.records.vision import VisionModel
from vasari.registry.references import (
    COMPRESSION,
    CREATIVITY,
    MULTIPLEX,
    MULTIRANK,
    find_model_reference,
)
from vasari.registry.scores import (
    BETAS,
    CREDIT_SMOOTHING,
    CREDIT_SMOOTHING_VERSION,
    list_stored_scores,
)
from vasari.text import format_count, format_list, format_years

_UNSCORED_PHRASES = {
    "excluded": "excluded in the catalogue",
    "duplicate": "showing the same work as another image",
    "undated": "undated",
    "imprecise": f"dated no closer than {DATE_RANGE_LIMIT_YEARS} years",
}
_DECISION_PHRASES = {
    ("link", "no"): ("rejected", "link"),
    ("link", "yes"): ("confirmed", "link"),
    ("duplicate", "no"): ("rejected", "duplicate"),
    ("duplicate", "yes"): ("confirmed", "duplicate"),
    ("date", None): ("redated", "work"),
    ("artist", None): ("reattributed", "work"),
    ("record", "no"): ("rejected", "external record"),
    ("record", "yes"): ("confirmed", "external record"),
}


@dataclass(frozen=True)
class WorkSummary:
    """The number of some scored works and of their artists, and their first and last year."""

    work_count: int
    artist_count: int
    first_year: int
    last_year: int


@dataclass(frozen=True, kw_only=True)
class MethodsFacts:
    """What the methods paragraph states.

    Attributes
    ----------
    unscored_counts
        The number of works that are "excluded", "duplicate", "undated" or "imprecise". A work
        counts under the first of these that applies.
    flagged_count
        The number of scored works whose reproduction is doubtful.
    model
        The model of the vision layer. Its `source` is no directory path.
    custom_layers
        For each custom layer, the model that computed it, or None.
    decision_counts
        The number of active decisions by kind and by "yes", "no" or None.
    subset
        The description of the filters, and the scored works that meet them.
    """

    state: AnalysisState
    scored: WorkSummary
    unscored_counts: Mapping[str, int] = field(default_factory=dict)
    removed_count: int = 0
    flagged_count: int = 0
    model: VisionModel | None = None
    custom_layers: Mapping[str, str | None] = field(default_factory=dict)
    decision_counts: Counter[tuple[str, str | None]] = field(default_factory=Counter)
    subset: tuple[str, WorkSummary] | None = None


def format_methods_paragraph(facts: MethodsFacts) -> str:
    """Format `facts` as one paragraph of plain text."""
    sentences = [
        *_describe_collection(facts),
        *_describe_features(facts),
        *_describe_scores(facts.state),
        *_describe_decisions(facts.decision_counts),
        "The scores are relative to this collection, and they and the links measure resemblance "
        "between reproductions, which is no proof of contact.",
    ]
    return " ".join(sentences)


def _describe_works(summary: WorkSummary) -> str:
    artists = f" by {format_count(summary.artist_count, 'artist')}" if summary.artist_count else ""
    years = format_years(summary.first_year, summary.last_year)
    return f"{format_count(summary.work_count, 'work')}{artists}, dated {years}"


def _describe_collection(facts: MethodsFacts) -> list[str]:
    state = facts.state
    sentences = [
        f"We analysed digital reproductions of {_describe_works(facts.scored)}, with "
        f"Vasari {state.version} (analysis {state.run_id} of {(state.finished_at or '')[:10]}; "
        f"feature extractor {state.extractor})."
    ]
    counts = {text: facts.unscored_counts.get(key, 0) for key, text in _UNSCORED_PHRASES.items()}
    counts["removed from the collection"] = facts.removed_count
    if total := sum(counts.values()):
        reasons = {text: count for text, count in counts.items() if count}
        details = format_list(f"{count:,} {text}" for text, count in reasons.items())
        ending = f": {details}" if len(reasons) > 1 else f", {next(iter(reasons))}"
        sentences.append(f"We left out {format_count(total, 'further image')}{ending}.")
    if facts.flagged_count:
        sentences.append(
            f"We kept {format_count(facts.flagged_count, 'reproduction')} that the program flagged "
            "as doubtful."
        )
    if facts.subset:
        description, summary = facts.subset
        sentences.append(
            f"The results reported here concern {_describe_works(summary)} ({description}), with "
            "the scores and links computed in the whole collection."
        )
    return sentences


def _describe_features(facts: MethodsFacts) -> list[str]:
    is_fitted = facts.state.settings.palette == "fitted"
    palette = "a palette fitted to the collection" if is_fitted else "a fixed palette"
    sentences = [
        "Each image was described by how well it compresses after a series of transformations, "
        f"following {COMPRESSION.format_citation()}, and by the shapes, colours and contrasts of "
        f"its regions, adapted from {MULTIPLEX.format_citation()}, with {palette}."
    ]
    if model := facts.model:
        details = [f"revision {model.revision}" if model.revision else f"digest {model.digest}"]
        if reference := find_model_reference(model.source):
            details.append(f"{reference.format_authors()} {reference.year}")
        sentences.append(
            f"It was also described by the pretrained image model {model.source} "
            f"({'; '.join(details)}), whose output was projected on the axes that best separate "
            "the collection's artists, and which outweighs those formal measures."
        )
    if facts.custom_layers:
        names = (
            f"{name} ({source})" if source else name for name, source in facts.custom_layers.items()
        )
        count_text = format_count(len(facts.custom_layers), "further description")
        sentences.append(f"We added {count_text} of each work: {format_list(names)}.")
    return sentences


def _describe_scores(state: AnalysisState) -> list[str]:
    settings = state.settings
    earlier_works = "earlier works" + (" by other artists" if settings.others_only else "")
    if settings.balance == "ghsom":
        rule = (
            f"the {earlier_works} in its cluster of a growing hierarchical self-organising map "
            f"(K = {settings.neighbours})"
        )
    else:
        rule = f"its {settings.neighbours} most similar {earlier_works}"
    if settings.temporal_prior:
        rule += f", among the {settings.temporal_prior:,} that most closely precede it"
    sentences = [
        f"Each work was linked to {rule}.",
        f"On this network, {format_list(BETAS)} were scored after {CREATIVITY.format_citation()}, "
        f"with α = {settings.alpha:g} and β = {format_list(BETAS.values())}, and centrality across "
        f"the descriptions by the MultiRank of {MULTIRANK.format_citation()}.",
    ]
    if state.score_version >= CREDIT_SMOOTHING_VERSION:
        sentences.append(
            f"Before a work's links were normalised, {CREDIT_SMOOTHING:g} times the mean total "
            "weight was added to their total, so that a weak link passes on little credit."
        )
    if "precocity" in list_stored_scores(state.score_version):
        sentences.append(
            "Precocity is how much more a work resembles other artists' later works than their "
            "earlier ones."
        )
    sentences += [
        f"These scores are z-scores among works of about the same date (random seed "
        f"{settings.seed}).",
        "Possible influences were inferred from resemblance and dates, and between artists also "
        "from nationalities and places where known. Style labels played no part.",
    ]
    if state.has_approximate_neighbours:
        sentences.append(
            "In some descriptions, the most similar works were found with an approximate index "
            "(Faiss), set to find at least 99% of the exact ones in a sample."
        )
    if state.updated:
        sentences.append(
            "The scores come from an incremental update, which reused values fitted to an earlier "
            "state of the collection."
        )
    return sentences


def _describe_decisions(counts: Counter[tuple[str, str | None]]) -> list[str]:
    phrases = [
        f"{verb} {format_count(counts[key], noun)}"
        for key, (verb, noun) in _DECISION_PHRASES.items()
        if counts[key]
    ]
    return [f"On our own judgement, we {format_list(phrases)}."] if phrases else []
