"""What a release folder needs besides the notebook, for a student who works in Colab."""

from ols_widgets.grading.course import Shelf, write
from ols_widgets.grading.paper import Paper
from ols_widgets.grading.wheel import own_wheel

GUIDE = "Colab.txt"
_STEPS = """\
Doing {name} in Google Colab

1. In Colab, choose File > Upload notebook, and give it {name}.ipynb.
2. Open Files (the folder at the left edge), and upload: {uploads}
3. Add a code cell at the very top with this line, and run it. If Colab offers to restart the
   session, accept.

   %pip install --quiet {wheel}

4. Work through the notebook. Colab saves it in your Drive, but forgets the rest when the session
   ends. So repeat step 2, and run that cell, each time that you come back.
5. Choose File > Download > Download .ipynb, and hand that file in. The added cell can stay.
"""


def add_colab_files(shelf: Shelf, paper: Paper) -> None:
    """Put the package and the steps beside the released notebook."""
    folder = shelf.release.parent
    wheel, content = own_wheel()
    for older in folder.glob("ols_widgets-*.whl"):
        older.unlink()
    write(folder / wheel, content)
    uploads = ", ".join([wheel, *paper.files])
    if any("/" in name for name in paper.files):
        uploads += "\n   Make the folders that these names show, and put each file in its own."
    write(folder / GUIDE, _STEPS.format(name=paper.name, uploads=uploads, wheel=wheel))
