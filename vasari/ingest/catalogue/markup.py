"""Resolve the HTML tags and character references that web exports leave in text."""

import re
from html.entities import html5

_MAX_ESCAPE_DEPTH = 3
"""Exports often escape text that is already escaped, as in "&amp;#39;"."""

_AMPERSAND = re.compile(r"&(?:(#\d{1,7};|#[xX][\da-fA-F]{1,6};)|(\w{1,32};))?")
_START_TAG = re.compile(r"<([a-zA-Z][^\s/<>]*)")
_END_TAG = re.compile(r"</([a-zA-Z][\w:-]*)\s*>")
_LINE_TAGS = frozenset({"br", "hr", "p", "div", "li", "tr", "dd", "dt", "h1", "h2", "h3", "h4"})
_SPACE_TAGS = frozenset({"td", "th", "img"})
_CODE_TAGS = frozenset({"script", "style"})
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)


def strip_markup(text: str) -> str:
    """Convert the HTML in `text` to trimmed plain text. A line break or paragraph becomes "\\n".

    Text that only resembles HTML is unchanged: a tag that is never closed, an ampersand that
    starts no complete reference, and markup that encloses no text at all.

    >>> strip_markup('<a href="/aulne">H&eacute;l&egrave;ne</a><br>Birch &amp; Co.')
    'Hélène\\nBirch & Co.'
    >>> strip_markup("Study <recto>"), strip_markup("?id=1&copy=2")
    ('Study <recto>', '?id=1&copy=2')
    """
    for _ in range(_MAX_ESCAPE_DEPTH):
        if not (("&" in text and ";" in text) or ("<" in text and ">" in text)):
            break
        plain_text = _extract_text(text)
        if plain_text == text or not plain_text:
            break
        text = plain_text
    return text.strip()


def _escape_literal_ampersand(match: re.Match[str]) -> str:
    """Escape an ampersand that a browser would complete to a reference, as in "&copy=2"."""
    return match[0] if match[1] or match[2] in html5 else f"&amp;{match[0][1:]}"


def _escape_literal_text(markup: str) -> str:
    """Escape the ampersands and the unclosed tags in `markup`, which are text and not HTML."""
    tags = {name.lower() for name in _END_TAG.findall(markup)} | _LINE_TAGS | _SPACE_TAGS
    escaped = _START_TAG.sub(
        lambda match: match[0] if match[1].lower() in tags else f"&lt;{match[1]}",
        _AMPERSAND.sub(_escape_literal_ampersand, markup),
    )
    # The tokenizer would discard a final "<" and what follows it as an unfinished tag.
    head, bracket, tail = escaped.rpartition(">")
    return head + bracket + tail.replace("<", "&lt;")


def _extract_text(markup: str) -> str:
    """Return the displayed text of the HTML fragment `markup`."""
    from turbohtml import TokenType, tokenize  # Deferred: slow to import.

    closed_tags = {name.lower() for name in _END_TAG.findall(markup)}
    lines: list[list[str]] = [[]]
    hidden_tag, hidden_depth = "", 0  # the outermost hidden element, and how many of it are open
    for token in tokenize(_escape_literal_text(markup)):
        tag, is_start = token.tag or "", token.type is TokenType.START_TAG
        if hidden_depth:
            if tag == hidden_tag:
                hidden_depth += 1 if is_start else -1
        elif is_start and tag in closed_tags and _is_hidden(tag, dict(token.attrs or ())):
            hidden_tag, hidden_depth = tag, 1
        elif tag in _LINE_TAGS:
            lines.append([])
        elif is_start and tag in _SPACE_TAGS:
            lines[-1].append(" ")
        elif token.type is TokenType.TEXT:
            lines[-1].append(token.data or "")
    return "\n".join(filter(None, ("".join(parts).strip() for parts in lines)))


def _is_hidden(tag: str, attributes: dict[str, str]) -> bool:
    """Check whether a browser would not display the element `tag` with `attributes`."""
    style = attributes.get("style", "")
    return tag in _CODE_TAGS or "hidden" in attributes or bool(_HIDDEN_STYLE.search(style))
