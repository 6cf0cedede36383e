from fractions import Fraction

import numpy as np
import pytest

import breadful as bf


def cells(game):
    return game.rules.table.cells


def test_one_matrix_is_zero_sum_and_rows_are_the_first_seats():
    solution = bf.solve(bf.matrix_game([[3, -1, 9], [-2, 1, 9]], rows=["up", "down"]))
    assert solution.values == (Fraction(1, 7), Fraction(-1, 7))
    assert solution.strategy["row: start"] == {"up": Fraction(3, 7), "down": Fraction(4, 7)}


def test_both_matrices_are_indexed_by_row_then_column():
    game = bf.matrix_game([[1, 2, 3], [4, 5, 6]], np.array([[7, 8, 9], [10, 11, 12]]))
    assert game.state_after([1, 0]).returns() == [4, 10]
    assert game.state_after([0, 2]).returns() == [3, 9]


@pytest.mark.parametrize("kind", [list, np.array, np.float32, lambda rows: np.array(rows, object)])
def test_floats_are_the_fractions_meant(kind):
    game = bf.matrix_game(kind([[0.1, 1 / 3]]))
    assert [cell[0] for cell in cells(game)] == [Fraction(1, 10), Fraction(1, 3)]


def test_unsigned_and_huge_numbers_stay_exact():
    assert cells(bf.matrix_game(np.array([[200]], np.uint8))) == [(200, -200)]
    assert cells(bf.matrix_game([[10**400 + 1]], [["1/3"]])) == [(10**400 + 1, Fraction(1, 3))]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([[]], "must be a table"),
        ([[1, 2]], "must be a table"),
        (["game"], "must be a table"),
        ([[[1, 2], [3]]], r"A\[1\] must be a row of 2"),
        ([[[1, 2]], [[1], [2]]], "A is 1x2 but B is 2x1"),
        ([[[1, np.nan]]], r"A\[0\]\[1\]: nan is not a number"),
        ([[[(3, 1)]]], "payoffs as B"),
        ([np.zeros((1001, 1000))], "limit"),
    ],
)
def test_bad_matrices(arguments, cause):
    with pytest.raises(bf.BreadfulError, match=cause):
        bf.matrix_game(*arguments)
