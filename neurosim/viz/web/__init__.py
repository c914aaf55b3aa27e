"""Networks in a browser: `to_html` writes a page that replays a run, and `show` is a live widget.

Python works out all that there is to see, as plain data. The modules in `front` only paint it, and
pass on what the user does.
"""

from neurosim.viz.web.page import to_html
from neurosim.viz.web.showing import show

__all__ = ["show", "to_html"]
