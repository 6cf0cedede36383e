"""The solvers: a tree goes in and a Solution comes out."""

if __name__ != "breadful.solvers":
    # numba would cache its kernels under the wrong module name and break later runs.
    raise ImportError(f"Import this package as 'breadful.solvers', not as {__name__!r}.")
