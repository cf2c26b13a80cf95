"""Write docs/cookbook.md from the queries themselves.

Example: python scripts/write_cookbook.py
"""

from pathlib import Path

from vasari.commands.query import list_cookbook_queries

PAGE = Path(__file__).parents[1] / "docs" / "cookbook.md"

INTRODUCTION = """\
# Cypher cookbook

<!-- Written by scripts/write_cookbook.py from vasari/graph/cypher/cookbook/. -->

Ready-made questions to [the graph](graph.md). `vasari query --list` lists them, and each example
below runs on the demo collection. In Python:

```python
workspace.query(named="ancestors", parameters={"artist": "rothko", "top": 10})
```

| Parameter | You give | The query gets |
|---|---|---|
| `artist`, `one`, `other`, `from`, `to` | an id, or words of an artist's name | the id |
| `work` | an id, a file, or words of the artist, title and year | the id |
| `style` | words of a style's name | the list of its spellings |
| `layer` | a layer; `combined` by default | its name |
| `layers` | layers, with commas between; an aggregate stands for its members | the list of names |
| `relation` | one of the 13 relations; `lightness_contrast` by default | its name |
| `top` | the number of rows; 25 by default, and 0 for all | the number |

No path goes back in time. Links between works run from earlier to later. Contemporary artists may
be linked both ways, so those queries compare each link's years with those of the links before it.
Paths have a greatest length, to stay [quick on a large graph](timings.md); `vasari path`
has no such limit.
"""


def render_cookbook() -> str:
    queries = list_cookbook_queries().to_dict("records")
    contents = "".join(
        f"| [{query['name']}](#{query['name']}) | {query['question']} |\n" for query in queries
    )
    sections = "".join(
        f"\n## {query['name']}\n\n{query['question']}\n\n    {query['example']}\n\n"
        f"```cypher\n{query['cypher']}\n```\n"
        for query in queries
    )
    return f"{INTRODUCTION}\n| Query | Question |\n|---|---|\n{contents}{sections}"


if __name__ == "__main__":
    PAGE.write_text(render_cookbook(), encoding="utf-8")
