"""Store a lesson's outputs afresh: python -m tests.lessons.refresh lessons/01_*.ipynb"""

import os
import sys
import tempfile

import nbformat
from nbclient import NotebookClient

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def execute(notebook, folder):
    """Run the notebook in place, in a new kernel. An error in any cell is raised."""
    NotebookClient(
        notebook,
        timeout=600,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(folder)}},
    ).execute()


def refresh(path):
    notebook = nbformat.read(path, as_version=4)
    notebook.metadata = {"kernelspec": KERNEL}
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(BREADFUL_PROGRESS="0", BREADFUL_CACHE_DIR=folder)
        execute(notebook, folder)
    notebook.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        refresh(name)
