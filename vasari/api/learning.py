"""The `workspace.learn` API: graph networks that predict influences and labels."""

from vasari.api.method_group import MethodGroup
from vasari.commands.learn import LearningResult, learn_influence, learn_label
from vasari.session.filters import FilterOptions, NameFilter, WhereFilter

__all__ = ["Learning", "LearningResult"]


class Learning(MethodGroup):
    """Graph networks trained on the collection, as `workspace.learn`.

    Each method tests a network and simpler models on held-out artists, then trains the network on
    everything and stores its predictions. Predictions never change your values, and no score uses
    them. Both methods need the `learn` extra and a current analysis.
    """

    def influence(self, *, seed: int = 0) -> LearningResult:
        """Predict each artist's five likeliest undocumented sources from the documented influences.

        The predictions are stored as `LEARNED_INFLUENCE` edges, which replace those of any earlier
        call.

        Parameters
        ----------
        seed : int
            Seed for the splits and the training.

        Returns
        -------
        LearningResult
            - `scores`: one row per `model`, with `measure` (mean reciprocal rank), `score`, and its
              95% interval from `low` to `high`.
            - `predictions`: one row per edge, highest `lift` first, with `influencer` and
              `influenced` (names), `score` (the source's share among all possible sources), `lift`
              (how many times an even share that is), `rank` (among that artist's sources),
              `influencer_id` and `influenced_id`.

        Raises
        ------
        TooLittleData
            If fewer than 5 artists have a documented source.
        """
        return learn_influence(self._session, seed=seed)

    def label(
        self, label: str, *, seed: int = 0, selection: NameFilter = None, where: WhereFilter = None
    ) -> LearningResult:
        """Predict the style, genre or year of the works that lack one.

        The predictions are stored as properties of the works, which replace those of any earlier
        call. A vague date counts as no year.

        Parameters
        ----------
        label : {"style", "genre", "year"}
            The label to predict.
        seed : int
            Seed for the splits and the training.
        selection, where : optional
            List only these works' predictions. The network still learns from every work.

        Returns
        -------
        LearningResult
            - `scores`: one row per `model`, with `measure` (accuracy, or mean error in years),
              `score`, its 95% interval from `low` to `high`, and `known_artists` (the score on
              held-out works whose artist has other works with a label).
            - `predictions`: one row per work that lacks the label, most confident first, with
              `id`, `file`, `artist`, `title`, `year`, `learned_LABEL` and
              `learned_LABEL_confidence`. For a year, the confidence is the probability of being
              within 10 years, and `learned_year_from` and `learned_year_to` give an 80% interval.

        Raises
        ------
        NotFound
            If the catalogue has no column for `label`.
        TooLittleData
            If fewer than 30 works, or works by fewer than 5 artists, have the label.
        """
        filters = FilterOptions(selection=selection, where=where)
        return learn_label(self._session, label, seed=seed, filters=filters)
