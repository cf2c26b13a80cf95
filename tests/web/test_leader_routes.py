from vasari.commands.explorer.leader_views import format_caution


def test_period_without_works_has_no_leaders(client):
    view = client.get("/api/leaders", params={"first_year": 900, "last_year": 910}).json()
    assert view["works"]["data"] == view["artists"]["data"] == []


def test_unknown_selection_is_named(client):
    response = client.get("/api/leaders", params={"selection": "Absent"})
    assert response.status_code == 404
    assert "'Absent'" in response.json()["message"]


def test_caution_warns_of_small_sample():
    assert "only 7 works by 2 artists" in format_caution("precocity", 7, 2)
    assert "ranks 400 works by 60 artists" in format_caution("precocity", 400, 60)


def test_leaders_log_each_reason_for_missing_scores_once(client, caplog):
    with caplog.at_level("INFO", "vasari"):
        client.get("/api/leaders", params={"first_year": 1871, "last_year": 1974})
    messages = [message for message in caplog.messages if message.startswith("No precocity")]
    assert messages
    assert len(messages) == len(set(messages))
