"""Object-graph models for scripts that use py2neo. Requires the extra `vasari[py2neo]`.

The models match only nodes labelled `Vasari`, including across relationships. The properties and
relationships that Vasari stores are read-only, so that a script cannot make the scores stale
unnoticed. A subclass may declare further properties with py2neo's `Property`, and saving writes
only those.
"""

from typing import Any, NoReturn

from vasari.errors import DatabaseError, MissingExtra, VasariError
from vasari.graph.connection import prepare_query_text
from vasari.graph.server.address import Address
from vasari.graph.statements import load_statement
from vasari.registry.scores import SCORES

try:
    import py2neo
    from py2neo import ogm
except ImportError as error:
    raise MissingExtra("py2neo") from error

__all__ = ["Artist", "Artwork", "Layer", "Region", "connect"]


def connect(address: Address) -> py2neo.Graph:
    """Connect py2neo to the server at `address`.

    py2neo cannot route on current servers, so a ``neo4j://`` URI is opened as ``bolt://``.
    """
    scheme, _, host = address.uri.partition("://")
    try:
        return py2neo.Graph(
            f"{scheme.replace('neo4j', 'bolt')}://{host}",
            auth=(address.user, address.password),
            name=address.database,
        )
    except (py2neo.errors.ConnectionUnavailable, py2neo.errors.ConnectionBroken) as error:
        raise DatabaseError(f"py2neo cannot connect to Neo4j at {address.uri}: {error}") from error


def _run_query(transaction: py2neo.Transaction, query_name: str, **parameters: Any) -> Any:
    statement = load_statement(query_name, **parameters)
    return transaction.run(prepare_query_text(statement.text), statement.parameters)


def _reject_write(*_: object, **__: object) -> NoReturn:
    raise VasariError(
        "Data stored by Vasari is read-only in the py2neo models. Change the catalogue and run "
        "`ingest()`, or use `remove()`. To store a custom property, subclass the model."
    )


class _ReadOnlyProperty(ogm.Property):  # type: ignore[misc]
    __set__ = _reject_write


class _ReadOnlyRelatedObjects(ogm.RelatedObjects):  # type: ignore[misc]
    """Related nodes labelled `Vasari`. The base class would wrap any node at the other end."""

    add = remove = clear = update = _reject_write

    def __init__(
        self, subject: ogm.Model, direction: int, relationship_type: str, model: type[ogm.Model]
    ) -> None:
        super().__init__(subject, subject.__node__, direction, relationship_type, model)
        self._query_name = "py2neo/read_outgoing" if direction > 0 else "py2neo/read_incoming"

    def __db_pull__(self, tx: py2neo.Transaction) -> None:
        model = self.related_class
        rows = _run_query(
            tx,
            self._query_name,
            TYPE=self.relationship_type,
            LABEL=model.__primarylabel__[1],
            identity=self.node.identity,
        )
        self._related_objects[:] = [(model.wrap(node), properties) for node, properties in rows]


class _ReadOnlyRelationship:
    """Descriptor that py2neo does not track, so that saving never rewrites the relationships."""

    def __init__(self, model_name: str, relationship_type: str, direction: int) -> None:
        self._model_name = model_name
        self._relationship_type = relationship_type
        self._direction = direction

    def __get__(self, instance: ogm.Model | None, owner: type) -> Any:
        if instance is None:
            return self
        model = globals()[self._model_name]
        return _ReadOnlyRelatedObjects(instance, self._direction, self._relationship_type, model)


def _declare_outgoing(model_name: str, relationship_type: str) -> _ReadOnlyRelationship:
    return _ReadOnlyRelationship(model_name, relationship_type, ogm.OUTGOING)


def _declare_incoming(model_name: str, relationship_type: str) -> _ReadOnlyRelationship:
    return _ReadOnlyRelationship(model_name, relationship_type, ogm.INCOMING)


class _InheritedLabelMeta(ogm.ModelType):  # type: ignore[misc]
    """Metaclass that gives a subclass its base's labels. py2neo would use the subclass's name."""

    def __new__(cls, name: str, bases: tuple[type, ...], attributes: dict[str, Any]) -> Any:
        attributes.setdefault("__primarylabel__", bases[0].__primarylabel__)  # type: ignore[attr-defined]
        return super().__new__(cls, name, bases, attributes)


class _VasariModel(ogm.Model, metaclass=_InheritedLabelMeta):  # type: ignore[misc]
    """Base of the models. Its nodes cannot be created or deleted."""

    __db_delete__ = _reject_write

    def __db_push__(self, tx: py2neo.Transaction) -> None:
        """Write only custom properties. py2neo would restore all to their values when read."""
        node = self.__node__
        if node.graph is None:
            _reject_write()
        attributes = [value for cls in type(self).__mro__ for value in vars(cls).values()]
        keys = {value.key for value in attributes if isinstance(value, ogm.Property)}
        keys -= {value.key for value in attributes if isinstance(value, _ReadOnlyProperty)}
        properties = {key: node[key] for key in keys}
        _run_query(tx, "py2neo/write_properties", identity=node.identity, properties=properties)
        for related in self.__ogm__.all_related():
            related.__db_push__(tx)

    def __db_merge__(self, tx: py2neo.Transaction, *_: object) -> None:
        if self.__node__.graph is None:
            _reject_write()


class Artwork(_VasariModel):
    """A work, with one property per score. Extra catalogue columns are in `__node__`."""

    __primarylabel__ = ("Vasari", "Artwork")
    __primarykey__ = "id"

    id = _ReadOnlyProperty()
    file = _ReadOnlyProperty()
    title = _ReadOnlyProperty()
    artist = _ReadOnlyProperty()
    date = _ReadOnlyProperty()
    year = _ReadOnlyProperty()
    year_from = _ReadOnlyProperty()
    year_to = _ReadOnlyProperty()
    day = _ReadOnlyProperty()
    style = _ReadOnlyProperty()
    collection = _ReadOnlyProperty()
    exclude = _ReadOnlyProperty(default=False)
    duplicate_of = _ReadOnlyProperty()

    artists = _declare_incoming("Artist", "CREATED")
    associated_artists = _declare_incoming("Artist", "ASSOCIATED_WITH")
    regions = _declare_outgoing("Region", "HAS_REGION")
    layers = _declare_outgoing("Layer", "IN_LAYER")
    may_have_influenced = _declare_outgoing("Artwork", "MAY_HAVE_INFLUENCED")
    may_be_influenced_by = _declare_incoming("Artwork", "MAY_HAVE_INFLUENCED")


for _score_name in SCORES:
    setattr(Artwork, _score_name, _ReadOnlyProperty(key=_score_name))


class Artist(_VasariModel):
    """An artist. The `may_*` relationships are computed; the other influences are documented."""

    __primarylabel__ = ("Vasari", "Artist")
    __primarykey__ = "id"

    id = _ReadOnlyProperty()
    name = _ReadOnlyProperty()
    birth = _ReadOnlyProperty()
    death = _ReadOnlyProperty()
    nationality = _ReadOnlyProperty()
    wikidata_id = _ReadOnlyProperty()
    ulan_id = _ReadOnlyProperty()

    works = _declare_outgoing("Artwork", "CREATED")
    associated_works = _declare_outgoing("Artwork", "ASSOCIATED_WITH")
    influenced = _declare_outgoing("Artist", "INFLUENCED")
    influenced_by = _declare_incoming("Artist", "INFLUENCED")
    students = _declare_outgoing("Artist", "TAUGHT")
    teachers = _declare_incoming("Artist", "TAUGHT")
    may_have_influenced = _declare_outgoing("Artist", "MAY_HAVE_INFLUENCED")
    may_be_influenced_by = _declare_incoming("Artist", "MAY_HAVE_INFLUENCED")


class Region(_VasariModel):
    """A region of one work. It has no id, and `rank` 1 is the largest region."""

    __primarylabel__ = ("Vasari", "Region")

    rank = _ReadOnlyProperty()
    area = _ReadOnlyProperty()
    centre_x = _ReadOnlyProperty()
    centre_y = _ReadOnlyProperty()
    aspect_ratio = _ReadOnlyProperty()
    major_axis = _ReadOnlyProperty()
    minor_axis = _ReadOnlyProperty()
    perimeter = _ReadOnlyProperty()
    eccentricity = _ReadOnlyProperty()
    solidity = _ReadOnlyProperty()
    orientation = _ReadOnlyProperty()
    outline = _ReadOnlyProperty()
    spine = _ReadOnlyProperty()
    colour = _ReadOnlyProperty()
    lab = _ReadOnlyProperty()
    swatch = _ReadOnlyProperty()
    colour_group = _ReadOnlyProperty()
    shape_class = _ReadOnlyProperty()

    works = _declare_incoming("Artwork", "HAS_REGION")
    smaller = _declare_outgoing("Region", "CONTRASTS_WITH")
    larger = _declare_incoming("Region", "CONTRASTS_WITH")


class Layer(_VasariModel):
    """A layer of the multiplex. A work's vector and scores in it are on the relationship."""

    __primarylabel__ = ("Vasari", "Layer")
    __primarykey__ = "name"

    name = _ReadOnlyProperty()
    kind = _ReadOnlyProperty()
    weight = _ReadOnlyProperty()
    diameter = _ReadOnlyProperty()
    members = _ReadOnlyProperty()

    works = _declare_incoming("Artwork", "IN_LAYER")
