import os
import tempfile

# Its first, slow scan of the fonts prints a notice, which nbval would count as a lesson's output.
import matplotlib.font_manager  # noqa: F401
import pytest

pytest.register_assert_rewrite("tests.games.contract")

# Kernels started by nbval inherit this, so that a slow machine adds no bar to a lesson's output.
os.environ["BREADFUL_PROGRESS"] = "0"

_cache = tempfile.TemporaryDirectory()  # removed on exit
os.environ["BREADFUL_CACHE_DIR"] = _cache.name
