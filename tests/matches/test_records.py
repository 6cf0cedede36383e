import json
from pathlib import Path

import pytest

import breadful as bf
from breadful.matches import records
from breadful.matches.records import load_match

SAMPLE = Path(__file__).parents[1] / "samples" / "match-1.json"


def finished(game, games=2):
    table = bf.play(game, opponents="random", seed=3)
    for _ in range(games):
        table.new_game()
        while table.moves:
            table.move(table.moves[-1])
    return table


def test_the_sample_of_version_1_opens():
    game, games = load_match(SAMPLE)
    assert (
        game.rules
        == bf.load(
            "reapers_bridge", players=3, souls=2, max_rank=5, copies=1, jokers=1, target=7, hand=2
        ).rules
    )
    assert [played.returns for played in games] == [(0, 0.5, 0.5), (0, 0, 0)]
    assert "Zoë the baker" in games[0].stories.values()
    assert repr(bf.play(SAMPLE)).startswith("A replay of 2 games of reapers_bridge")


@pytest.mark.parametrize(
    "name",
    [
        "princess_bread(tell=1/3)",
        "meet_your_baker",
        "penny_breadful",
        "reapers_bridge(souls=4,copies=1)",
        "bread_and_chocolate(max_turns=20)",
        "leduc_poker",
        "matrix_rps",
    ],
)
def test_a_match_comes_back_as_it_was(name, tmp_path):
    table = finished(name)
    table.save(tmp_path / "match.json")
    assert load_match(tmp_path / "match.json").games == table._match.games


def test_a_students_own_game_is_saved_inside_the_file(tmp_path):
    table = finished(bf.matrix_game([[2, -1], [-1, 1]]))
    table.save(tmp_path / "match.json")
    assert load_match(tmp_path / "match.json").games == table._match.games


def test_the_game_in_progress_is_not_saved(tmp_path):
    table = bf.play("bread_and_chocolate")
    with pytest.raises(bf.BreadfulError, match="nothing to save"):
        table.save(tmp_path / "match.json")
    table = finished("kuhn_poker", 1)
    table.new_game()
    table.save(tmp_path / "match.json")
    assert len(json.loads((tmp_path / "match.json").read_text())["games"]) == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_another_tool_reads_the_same(encoding, tmp_path):
    document = json.loads(SAMPLE.read_text(encoding="utf-8"), parse_int=float) | {"version": 1}
    text = json.dumps(document, indent=4, sort_keys=True).replace("\n", "\r\n")
    (tmp_path / "MATCH.JSON").write_bytes(text.encode(encoding))
    assert load_match(tmp_path / "MATCH.JSON").games == load_match(SAMPLE).games
    assert "replay" in repr(bf.play(tmp_path / "MATCH.JSON"))


@pytest.mark.parametrize(
    ("whole", "second", "words"),
    [
        ({"version": 2}, {}, "Upgrade Breadful"),
        ({"format": "breadful-strategy"}, {}, "not a match file"),
        ({"game": "no_such_game"}, {}, "no_such_game"),
        ({"games": []}, {}, "one or more games"),
        ({}, {"seed": "x"}, 'game 2: "seed"'),
        ({}, {"players": ["human"]}, "a list of 3 names"),
        ({}, {"actions": [0, True]}, "whole numbers"),
        ({}, {"actions": [0, 10**30]}, "action 2 .* is against the rules"),
        ({}, {"actions": [0], "stories": {}}, "stop before the game is over"),
        ({}, {"stories": {"900": "x"}}, '"stories"'),
    ],
)
def test_a_damaged_file_is_explained(whole, second, words, tmp_path):
    document = json.loads(SAMPLE.read_text(encoding="utf-8"))
    document["games"][1] |= second
    (tmp_path / "match.json").write_text(json.dumps(document | whole))
    with pytest.raises(bf.BreadfulError, match=rf"match\.json.*{words}"):
        bf.play(tmp_path / "match.json")


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(records, "MOST_ACTIONS", 10)
    with pytest.raises(bf.BreadfulError, match="more than 10 actions"):
        load_match(SAMPLE)
