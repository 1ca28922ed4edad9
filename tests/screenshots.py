"""Remakes the pictures in the docs: python -m tests.screenshots"""

from pathlib import Path

from textual import constants

from tests.app.helpers import drive

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"
PICTURES = {
    "live": ("--at 1000", []),
    "live-zh": ("--at 1000 --lang zh", []),
    "sweep": ("--tab sweep", ["down"]),
    "policies": ("--tab policies --means hard", ["up", "zoom"]),
    "lesson": ("--lesson lecture --scene 17", []),
}


def take(name, flags, actions):
    async def script(pilot):
        session = pilot.app.session
        for action in actions:
            session.act(action)
        while not session.tab.sections():
            await pilot.pause(0.1)
        pilot.app.paint()
        await pilot.pause()
        (FOLDER / f"{name}.svg").write_text(pilot.app.picture(), "utf-8")

    drive(f"--lang en {flags}", script)


if __name__ == "__main__":
    constants.COLOR_SYSTEM = "256"  # Whatever this terminal has.
    FOLDER.mkdir(exist_ok=True)
    for picture, recipe in PICTURES.items():
        take(picture, *recipe)
