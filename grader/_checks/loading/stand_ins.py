"""Stand-ins for libraries that only show things, and for debuggers. They accept anything."""

import builtins
import dis
import importlib
import sys
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

MATPLOTLIB = frozenset({"matplotlib", "mpl_toolkits", "pylab"})
LIBRARIES = MATPLOTLIB | {"seaborn", "plotly", "IPython", "tqdm", "pdb", "ipdb"}
PYLAB = ("numpy", "numpy.fft", "numpy.random", "numpy.linalg")  # it has these modules' names too
_PYPLOT = """annotate axhline axis axvline bar clf close cm colorbar contour contourf errorbar
    figure fill_between gca gcf grid hist imshow legend loglog pause plot quiver rcParams savefig
    scatter semilogx semilogy show subplot subplots suptitle text tight_layout title xlabel xlim
    xscale xticks ylabel ylim yscale yticks plt"""


class Inert:
    def __init__(self, length: int = 0) -> None:
        self.__length = length

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> "Inert":
        # A colour map gives one colour per value, and a loop may be zipped with them.
        return Inert(
            len(args[0]) if args and isinstance(args[0], np.ndarray) and args[0].ndim else 0
        )

    def __iter__(self) -> Iterator["Inert"]:
        # Only the caller knows how many values `a, b = ax.get_xlim()` wants.
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        unpacking = dis.opname[operation] == "UNPACK_SEQUENCE"
        return iter([self] * (count if unpacking else self.__length))

    def __float__(self) -> float:
        return 1.0

    def __exit__(self, *error: object) -> None:
        pass

    def __format__(self, spec: str) -> str:
        return repr(self)

    def __repr__(self) -> str:
        return "<plot>"

    def _same(self, *args: Any) -> "Inert":
        return self

    __enter__ = __getitem__ = __setitem__ = __neg__ = __add__ = __radd__ = _same
    __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _same

    def subplots(self, nrows: int = 1, ncols: int = 1, *, squeeze: bool = True, **_: Any) -> Any:
        """A real grid of axes, because loops that also compute run over it."""
        axes = np.empty((nrows, ncols), dtype=object)
        axes.fill(Inert())
        return axes.squeeze()[()] if squeeze else axes


class _Progress(Inert):
    def __init__(self, iterable: Iterable[Any] | None = None, *args: Any, **kwargs: Any) -> None:
        self._iterable = () if iterable is None else iterable

    def __iter__(self) -> Iterator[Any]:
        return iter(self._iterable)

    def __len__(self) -> int:
        return len(self._iterable)  # type: ignore[arg-type]

    write = Inert()


class Library(Inert):
    """The module itself, whichever of them it is."""

    def __init__(self, name: str) -> None:
        super().__init__()
        real: dict[str, Any] = {"np": np}
        for module in map(importlib.import_module, PYLAB if name.endswith("pylab") else ()):
            real |= {n: getattr(module, n) for n in module.__all__ if not hasattr(builtins, n)}
        vars(self).update(real)
        progress = ["tqdm", "tqdm_notebook", "trange", "tnrange"]
        self.__all__ = progress if name.startswith("tqdm") else [*_PYPLOT.split(), *real]

    def subplots(self, *args: Any, **kwargs: Any) -> Any:
        return Inert(), super().subplots(*args, **kwargs)

    def trange(self, *args: int, **kwargs: Any) -> _Progress:
        return _Progress(range(*args))

    tqdm = tqdm_notebook = _Progress
    tnrange = trange
