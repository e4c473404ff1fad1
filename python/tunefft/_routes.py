"""Makes a repeated call quick. A call that came to one launch on the caller's own arrays leaves a
route, which the next call with the same arguments and layouts follows without any checks."""

from collections.abc import Callable, Hashable
from typing import Any, TypeAlias

import numpy as np

from ._arrays import Array
from ._context import cache_clearers, device_watchers
from ._errors import ArgumentError
from ._planning import KEPT_PLANS
from ._space import Job, Space
from ._spaces import SIGNATURES, locate, serve

Route: TypeAlias = Callable[[Any, Any], Any]
# The result, and the job if running that on the input and the result was all that it took.
Outcome: TypeAlias = "tuple[Array, Job | None]"

_function_routes: dict[Hashable, Route] = {}
cache_clearers.append(_function_routes.clear)
device_watchers.append(_function_routes.clear)


def _is_constant(argument: object) -> bool:
    if isinstance(argument, tuple):
        return all(map(_is_constant, argument))
    return argument is None or isinstance(argument, int | str | range | np.integer)


def _make_route(space: Space, job: Job, y: Array) -> Route:
    start, allocate, mark_written = space.bind(job), space.allocator(y), space.mark_written

    def route(x: Any, out: Any) -> Any:
        if out is None:
            out = allocate(x)
        else:
            mark_written(out)
        start(x, out)
        return out

    return route


class Router:
    """Runs `work(space, x, out, *arguments)`. With `find`, which gives a plan's space, it has
    routes of its own. Otherwise it shares those of all plain functions."""

    def __init__(
        self, work: Callable[..., Outcome], find: Callable[[Any], Space] | None = None
    ) -> None:
        self._work, self._find = work, find
        self._routes = _function_routes if find is None else {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Router, (self._work, self._find)

    def run(self, x: Any, out: Any, *arguments: Any) -> Any:
        sort = type(x)
        key: Any = None
        try:
            target = out is not None and (out is x or (type(out), SIGNATURES[type(out)](out)))
            # The types tell 8.0, which is refused, from 8.
            key = self._work, sort, SIGNATURES[sort](x), target, arguments, *map(type, arguments)
            route = self._routes[key]
        except (KeyError, TypeError, RuntimeError):  # New, or with no hash, or with no strides.
            pass
        else:
            try:
                return route(x, out)
            except ArgumentError:
                pass  # These arrays overlap or are misaligned. Nothing was enqueued.
        return self._explore(key, x, out, arguments)

    def _explore(self, key: Hashable, x: Any, out: Any, arguments: tuple[Any, ...]) -> Any:
        def work(space: Space, source: Array, target: "Array | None") -> Array:
            y, job = self._work(space, source, target, *arguments)
            # A guest's view is not what the route would get, nor is a second view in place.
            pairs = (source, x), (target, out)
            are_own = all(given is None or space.export(array) is given for array, given in pairs)
            # A route marks only `out` as written, so it cannot have the third placement.
            is_repeatable = key and are_own and _is_constant(arguments)
            if is_repeatable and job and job.problem.placement == (out is x):
                for old in list(self._routes)[: 1 - KEPT_PLANS]:
                    self._routes.pop(old, None)
                self._routes[key] = _make_route(space, job, y)
            return y

        return serve(work, x, out, self._find or locate)
