"""The only code that knows Textual, which reads these variables once, when it is imported."""

import os

os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")  # It loses input-method text.
os.environ.setdefault("TEXTUAL_ANIMATIONS", "none")  # They cost bytes.
os.environ["TEXTUAL_FPS"] = "250"  # A frame waits for its timer. `Link` limits their number.
os.environ["TEXTUAL_SMOOTH_SCROLL"] = "0"  # It has the mouse report pixels; `Keyboard` takes cells.
