import numpy as np

from grader.authoring import assert_close

X = np.array([[0.0, 0.0], [2.0, 0.0], [0.0, 2.0], [3.0, 3.0]])
Y = np.array([-1.0, 1.0, 1.0, 1.0])


def test_gram_matrix_of_square_data(student, rng):
    """as many features as examples"""
    square = rng.normal(size=(4, 4))
    assert_close(student.gram_matrix(square), np.inner(square, square))


def test_dual_objective_at_the_optimum(student):
    """the worked example, where one multiplier is zero"""
    assert_close(student.dual_objective(np.array([1, 0.5, 0.5, 0]), X, Y), 1.0)
