"""Remakes the pictures in the docs: python -m tests.screenshots"""

from pathlib import Path

from tests.app.helpers import drive

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"
PICTURES = {
    "live": ("--at 1000", []),
    "live-zh": ("--at 1000 --lang zh", []),
    "sweep": ("--tab sweep", ["down"]),
    "lesson": ("--lesson lecture", ["next_scene"] * 7),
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
    FOLDER.mkdir(exist_ok=True)
    for picture, recipe in PICTURES.items():
        take(picture, *recipe)
