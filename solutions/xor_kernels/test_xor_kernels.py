import numpy as np

from grader.authoring import assert_close

BITS = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])


def test_is_separable_on_logic_gates(student):
    """AND is separable, and XOR is not"""
    assert_close(student.is_separable(BITS, np.array([-1.0, -1.0, -1.0, 1.0])), True)
    assert_close(student.is_separable(BITS, np.array([-1.0, 1.0, 1.0, -1.0])), False)


def test_polynomial_kernel_of_degree_one(student, rng):
    """degree 1, with as many rows in A as in B"""
    A, B = rng.normal(size=(2, 3, 3))
    assert_close(student.polynomial_kernel(A, B, 1), 1 + np.inner(A, B))


def test_rbf_kernel_of_equal_sizes(student, reference, rng):
    """as many rows in A as in B"""
    A, B = rng.uniform(-1, 1, (2, 3, 3))
    assert_close(student.rbf_kernel(A, B, 1.5), reference.rbf_kernel(A, B, 1.5))
