"""The form that edits settings, and the menu that saves a tab."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Label, OptionList
from textual.widgets.option_list import Option

from tui.language.errors import describe
from tui.language.i18n import tr
from tui.language.plain import displayed, inert
from tui.settings.setup import FieldError


def _label(text: str, classes: str) -> Label:
    return Label(Content(displayed(text)), classes=classes)


class Field(Input):
    # Ordinary bindings run after the keys typed next, so fast typing would come out of order.
    BINDINGS: ClassVar[list[BindingType]] = [
        replace(binding, priority=True)
        for binding in Input.BINDINGS
        if isinstance(binding, Binding) and binding.key != "enter"
    ]

    def on_mount(self) -> None:
        self.cursor_blink = False  # It would send bytes for as long as the dialog is open.

    def validate_value(self, value: str) -> str:
        return inert(value.replace("\t", " "))


class Form(ModalScreen[None]):
    """`submit` is given the fields that were changed. If it raises `ValueError`, the form stays."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", priority=True),
        Binding("escape", "dismiss", priority=True),
        Binding("down,tab", "app.focus_next", priority=True),
        Binding("up,shift+tab", "app.focus_previous", priority=True),
    ]

    def __init__(
        self, title: str, values: Mapping[str, str], submit: Callable[[dict[str, str]], object]
    ) -> None:
        super().__init__()
        self._heading, self._values, self._submit = title, values, submit

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield _label(self._heading, "heading")
            for key, value in self._values.items():
                with Horizontal(classes="field"):
                    yield _label(tr(f"field.{key}"), "name")
                    yield Field(value, name=key, compact=True)
            yield _label("", "about")
            yield _label(tr("dialog.keys"), "keys")

    def on_mount(self) -> None:
        self.set_focus(self.query_one(Field))

    def on_descendant_focus(self) -> None:
        about = self.query_one(".about", Label)
        if self.focused and not about.has_class("error"):
            about.update(Content(displayed(tr(f"about.{self.focused.name}"))))

    def on_input_changed(self) -> None:
        if self._typed() != getattr(self, "_refused", None):
            self.query_one(".about").remove_class("error")
            self.on_descendant_focus()

    def _typed(self) -> dict[str, str]:
        typed = {str(field.name): field.value for field in self.query(Field)}
        return {key: text for key, text in typed.items() if text != self._values[key]}

    def action_submit(self) -> None:
        try:
            self._submit(self._typed())
        except ValueError as error:
            self._refused, message = self._typed(), describe(error)
            if isinstance(error, FieldError) and error.field in self._values:
                message = tr("error.in_field", field=tr(f"field.{error.field}"), what=error.cause)
                self.set_focus(next(f for f in self.query(Field) if f.name == error.field))
            about = self.query_one(".about", Label).add_class("error")
            about.update(Content(displayed(f"! {message}")))
        else:
            self.dismiss()


class Menu(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", priority=True),
        Binding("enter", "choose", priority=True),
        Binding("down", "move(1)", priority=True),
        Binding("up", "move(-1)", priority=True),
    ]

    def __init__(
        self, title: str, options: Mapping[str, str], choose: Callable[[str], object]
    ) -> None:
        super().__init__()
        self._heading, self._options, self._choose, self._index = title, options, choose, 0

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield _label(self._heading, "heading")
            options = (Option(Content(displayed(text))) for text in self._options.values())
            yield OptionList(*options, compact=True)
            yield _label(tr("dialog.menu_keys"), "keys")

    def on_mount(self) -> None:
        self.action_move(0)

    def action_move(self, rows: int) -> None:
        self._index = (self._index + rows) % len(self._options)
        self.query_one(OptionList).highlighted = self._index

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._index = event.option_index
        self.action_choose()

    def action_choose(self) -> None:
        if self.is_current:
            self.dismiss()
            self._choose(list(self._options)[self._index])
