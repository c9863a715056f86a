"""Normal distributions of continuous nodes, in batches: one case for each assignment of their discrete parents.

A distribution is held as x = mean + root · noise, with independent standard normal noise. Conditioning projects the
rows of the root, so no covariance is ever subtracted from another. Ranks are decided against a floor that each node
brings with it, so units do not matter.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mapind_core.network.nodes import Array

MANY_ROWS = 50  # from here on LAPACK is quicker than Gram-Schmidt


@dataclass(frozen=True, eq=False)
class Gaussians:
    nodes: tuple[str, ...]
    mean: Array  # (case, node)
    root: Array  # (case, node, noise)
    floor: Array  # (case, node): a standard deviation up to this is round-off

    @property
    def std(self) -> Array:
        """Return the standard deviations, as (case, node)."""
        return length(self.root)

    def of(self, nodes: Sequence[str]) -> "Gaussians":
        """Return the marginal distribution of some nodes, in the order given."""
        place = {name: i for i, name in enumerate(self.nodes)}
        rows = [place[name] for name in nodes]
        return Gaussians(tuple(nodes), self.mean[:, rows], self.root[:, rows], self.floor[:, rows])


def length(vectors: Array) -> Array:
    """Return the Euclidean norm along the last axis."""
    return np.asarray(np.sqrt(np.einsum("...i,...i->...", vectors, vectors)))


def orthonormalise(rows: Array, floor: Array) -> tuple[Array, Array]:
    """Factor (..., row, noise) into `lower @ basis` by Gram-Schmidt, with `lower` triangular.

    A row that adds no more than its `floor` to the rows above has a zero on the diagonal and a zero row in the basis.
    """
    count = rows.shape[-2]
    if count > MANY_ROWS and count <= rows.shape[-1]:
        columns, upper = np.linalg.qr(rows.mT)
        diagonal = np.diagonal(upper, axis1=-2, axis2=-1)
        # QR invents a direction for a row that adds nothing, which spoils the rows below it.
        if (np.abs(diagonal) > floor).all():
            return upper.mT * np.sign(diagonal)[..., None, :], columns.mT * np.sign(diagonal)[..., None]
    lower, basis = np.zeros((*rows.shape[:-1], count)), np.zeros(rows.shape)
    for i in range(count):
        row = rows[..., i, :]
        for _ in range(2):  # The second pass removes the round-off of the first.
            along = np.matvec(basis[..., :i, :], row)
            row = row - np.vecmat(along, basis[..., :i, :])
            lower[..., i, :i] += along
        size = length(row)
        new = size > floor[..., i]
        lower[..., i, i] = np.where(new, size, 0)
        basis[..., i, :] = row / np.where(new, size, np.inf)[..., None]
    return lower, basis


def whiten(lower: Array, offsets: Array) -> Array:
    """Solve `lower @ z = offsets` for (..., row). A row with a zero on the diagonal gets what is left of its offset."""
    z = np.zeros(np.broadcast_shapes(lower.shape[:-1], offsets.shape))
    for i in range(lower.shape[-1]):
        left = offsets[..., i] - np.einsum("...j,...j->...", lower[..., i, :i], z[..., :i])
        z[..., i] = left / np.where(lower[..., i, i] > 0, lower[..., i, i], 1)
    return z
