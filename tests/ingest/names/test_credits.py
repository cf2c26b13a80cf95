import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vasari.ingest.names.anonymous import is_anonymous
from vasari.ingest.names.credits import parse_credits
from vasari.ingest.names.identity import resolve_artists
from vasari.ingest.names.life_dates import parse_life_dates
from vasari.records.catalogue import Credit


@pytest.mark.parametrize(
    ("text", "qualifier", "autograph"),
    [
        ("Workshop of Frans Hals", "workshop of", False),
        ("Attributed to Frans Hals", "attributed to", True),
        ("attr. Frans Hals", "attr.", True),
        ("Formerly attributed to Frans Hals", "formerly attributed to", False),
        ("Attributed to the circle of Frans Hals", "attributed to the circle of", False),
        ("Copy after Frans Hals", "copy after", False),
        ("After a design by Frans Hals", "after a design by", False),
        ("In the manner of Frans Hals", "in the manner of", False),
        ("Frame attributed to Frans Hals", "frame attributed to", True),
        ("Unknown follower of Frans Hals", "unknown follower of", False),
        ("Anonymous, after Frans Hals", "anonymous, after", False),
        ("Painted in the style of Frans Hals", "painted in the style of", False),
        ("Inspired by Frans Hals", "inspired by", False),
        ("Manner of: Frans Hals", "manner of", False),
        ("Possibly by Frans Hals", "possibly by", True),
        ("Frans Hals (?)", "?", True),
        ("Frans Hals (follower of)", "follower of", False),
        ("Frans Hals, school of", "school of", False),
        ("Frans Hals and Workshop", "and workshop", True),
        ("Frans Hals; Studio", "and studio", True),
        ("Frans Hals workshop", "workshop", False),
        ("Umkreis des Frans Hals", "umkreis des", False),
        ("Frans Hals, zugeschrieben", "zugeschrieben", True),
        ("Frans Hals (hans skola)", "hans skola", False),
        ("Kopia efter Frans Hals", "kopia efter", False),
        ("Frans Hals (kopia efter)", "kopia efter", False),
        ("toegeschreven aan Frans Hals", "toegeschreven aan", True),
        ("D'après Frans Hals", "d'après", False),
        ("Bottega di Frans Hals", "bottega di", False),
        ("Taller de Frans Hals", "taller de", False),
    ],
)
def test_parse_credits_extracts_qualifier(text, qualifier, autograph):
    assert parse_credits(text) == (Credit("Frans Hals", None, None, qualifier, autograph),)


@pytest.mark.parametrize(
    "name",
    ["Gogh, Vincent van", "Currier & Ives", "Bernd and Hilla Becher", "Master of Frankfurt",
     "Vigée Le Brun, Élisabeth Louise", "Art Spiegelman", "Young, Art", "Art de Vries",
     "Studio Job",
     "Holbein, Hans, the Younger", "El Greco (Domenikos Theotokopoulos)",
     "Francisco Goya y Lucientes",
     "Master of 1518", "Master of the Virgin and Saint Anne", "Antes, Horst",
     "Ruiz Picasso, Pablo Diego", "Goya y Lucientes, Francisco José de", "van Dyck, Sir Anthony",
     "Toulouse-Lautrec, Henri Marie", "Frederic Leighton, Lord Leighton",
     "Lucas Cranach, the Elder",
     "Tiffany Studios, New York", "Michelangelo Merisi, called Caravaggio"],
)  # fmt: skip
def test_parse_credits_does_not_split_single_name(name):
    assert parse_credits(name) == (Credit(name),)


@pytest.mark.parametrize(
    ("text", "life", "maker_count"),
    [
        ("Oudkerk Vlaszak, Jan Wolfaert", "Dutch, 1847 - 1916", 1),
        ("Oudkerk Vlaszak, Jan Wolfaert", "1847-1916; 1850-1920", 2),
        ("Oudkerk Vlaszak, Jan Wolfaert", None, 2),
        ("Oudkerk Vlaszak, John Rodriguez", "1847-1916", 2),
        ("Frans Vlaszak, Jan Wolfaert", "1847-1916", 2),
    ],
)
def test_parse_credits_counts_lifespans_if_names_are_unknown(text, life, maker_count):
    assert len(parse_credits(text, life=life)) == maker_count


@pytest.mark.parametrize(
    "text",
    ["Frans Hals|Judith Leyster", "['Frans Hals', 'Judith Leyster']",
     "Frans Hals; Judith Leyster", "Frans Hals and Judith Leyster",
     "Frans Hals, Judith Leyster", "Frans Hals\nJudith Leyster", "Frans\nHals\r\nJudith Leyster",
     "Frans Hals (Dutch, 1582–1666), artist; Judith Leyster (Dutch, 1609–1660), artist",
     "Frans Hals\nDutch, 1582-1666\nJudith Leyster\nDutch, 1609-1660"],
)  # fmt: skip
def test_parse_credits_splits_several_makers(text):
    assert [credit.name for credit in parse_credits(text)] == ["Frans Hals", "Judith Leyster"]


@pytest.mark.parametrize(
    "text",
    ["Frans\nHals", "Frans Hals\nDutch", "Calligrapher: Frans Hals", "Rubricator: Frans Hals",
     "Painter Frans Hals", "Frans Hals (illuminator)", "Frans Hals Q167654", "Frans Hals (Q1676)",
     "Frans Hals [ULAN 500027794]", "Frans Hals <http://example.org/person/1650>",
     "Frans Hals (DE-588)118545221", "Workshop of\nFrans Hals"],
)  # fmt: skip
def test_parse_credits_removes_line_breaks_labels_and_authority_ids(text):
    assert [credit.name for credit in parse_credits(text)] == ["Frans Hals"]


NAME_TOKENS = "Frans HALS van , ; | ( ) and after R.A. Q123 Dutch 1650 - : of the Master Rome II ?"


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(
        st.lists(st.sampled_from([*NAME_TOKENS.split(), "\n"]), max_size=8).map(" ".join)
        | st.text(max_size=20),
        max_size=3,
    )
)
def test_any_cells_resolve_to_named_artists_whatever_their_order(cells):
    parsed = [credit for cell in cells for credit in parse_credits(cell)]
    artists = resolve_artists(parsed)
    assert all(artist.id and artist.name for artist in artists.values())
    assert resolve_artists(reversed(parsed)) == artists


@pytest.mark.parametrize(
    "names",
    [
        ["Judith Leyster", "LEYSTER Judith", "Leyster, Judith", "Judith LEYSTER"],
        ["Judith Leyster", "Judith Leyster R.A.", "Leyster, Judith, RA, OBE",
         "Miss Judith Leyster"],
        ["Vincent van Gogh", "VAN GOGH Vincent", "GOGH Vincent van"],
        ["Hokusai Katsushika", "Katsushika Hokusai", "KATSUSHIKA Hokusai"],
        ["J. M. W. Turner", "JMW Turner"],
        ["Judith Leyster", *(f"Judith Leyster (remark {first}{second})"
                             for first in "abcdefgh" for second in "abcdefgh")],
    ],
)  # fmt: skip
def test_capitals_titles_and_remarks_make_no_new_artist(names):
    artists = resolve_artists(credit for name in names for credit in parse_credits(name))
    assert {artist.name for artist in artists.values()} == {names[0]}


def test_initials_after_a_surname_are_not_honours():
    assert len(set(resolve_artists([Credit("Alder, R.A."), Credit("Alder, N.A.")]).values())) == 2


def test_parse_credits_applies_leading_qualifier_to_every_maker():
    assert [credit.autograph for credit in parse_credits("After Jan Both and Jan Steen")] == [
        False,
        False,
    ]


def test_parse_credits_aligns_parallel_cells():
    parsed = parse_credits(
        "A Ba|C Da", life="|1600–1650", role="Artist|Printer", qualifier="After|"
    )
    assert parsed == (
        Credit("A Ba", None, "artist", "after", False),
        Credit("C Da", "1600–1650", "printer"),
    )
    parsed = parse_credits("A Ba, C Da", life="() (Dutch, 1600–1650)")
    assert parsed == (Credit("A Ba"), Credit("C Da", "Dutch, 1600–1650"))


@pytest.mark.parametrize(
    "text",
    ["Hals, Frans, 1582-1666", "Hals, Frans (Dutch, c. 1582–1666)", "Hals, Frans [1582-1666]"],
)
def test_parse_credits_separates_life_dates_from_name(text):
    [credit] = parse_credits(text)
    life = parse_life_dates(credit.life)
    assert (credit.name, life.birth, life.death) == ("Hals, Frans", 1582, 1666)


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("Flemish, Siegen 1577–1640 Antwerp", (1577, 1640)),
        ("German, 1497/98 - 1543", (1497, 1543)),
        ("1853-90", (1853, 1890)),
        ("American, born Italy. 1905–1999", (1905, 1999)),
        ("British, born 1931", (1931, None)),
        ("1950-0", (1950, None)),
        ("French, died 1570", (None, 1570)),
        ("* 1472 in Kronach; † 1553 in Weimar", (1472, 1553)),
        ("1853-03-30 - 1890-07-29", (1853, 1890)),
        ("active 1593–1636", (None, None)),
        ("Dutch, 17th century", (None, None)),
        ("Greek, 480-430 BCE", (-480, -430)),
        ("1500-1900", (None, None)),
        (None, (None, None)),
    ],
)
def test_parse_life_dates_extracts_birth_and_death(text, years):
    life = parse_life_dates(text)
    assert (life.birth, life.death) == years


def test_is_anonymous_distinguishes_generic_credits_from_names():
    anonymous = ["Anonymous", "Unknown artist", "Okänd konstnär", "Anonimo fiorentino", "anoniem",
                 "?", "Dutch", "British School 18th century", "Italian (Florentine) Painter",
                 "N.N.", "Flemish Master", "École française", "Japan",
                 "Süddeutscher Meister", "Gujarat", "Roman", "Italy", "Florence, Italy",
                 "India, Himachal Pradesh", "Safavid style", "Igbo artist", "Kuba peoples",
                 "Chavín culture", "Tuscany", "Frankreich", "Zuni", "Неизвестный мастер",
                 "作者不明", "无名氏", "작자 미상", "Autor nieznany", "non identifié",
                 "New Zealand"]  # fmt: skip
    identified = ["Master of Frankfurt", "Jared French", "Veronese", "Berlin Painter", "葛飾北斎",
                  "Paris Bordone", "Benjamin West", "West", "Meister Francke", "Anatole France",
                  "France, Anatole", "Roman Opalka", "Georgia French", "Rivera", "Rockwell Kent",
                  "Hiroshige"]  # fmt: skip
    assert [name for name in anonymous + identified if is_anonymous(name)] == anonymous
