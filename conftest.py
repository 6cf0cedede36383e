import os
import tempfile

# Kernels started by nbval inherit this, so that a slow machine adds no bar to a lesson's output.
os.environ["BREADFUL_PROGRESS"] = "0"

_cache = tempfile.TemporaryDirectory()  # removed on exit
os.environ["BREADFUL_CACHE_DIR"] = _cache.name
