import os

# Kernels started by nbval inherit this, so that a slow machine adds no bar to a lesson's output.
os.environ["BREADFUL_PROGRESS"] = "0"
