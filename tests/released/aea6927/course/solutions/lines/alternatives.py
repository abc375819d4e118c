import numpy as np

from grader.authoring import alternative


@alternative("normal")
def by_angle(v):
    angle = np.arctan2(v[1], v[0]) + np.pi / 2
    return [np.cos(angle), np.sin(angle)]
