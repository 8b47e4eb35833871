"""All the print of a photo, as statements in reading order. Reading aloud, answering and checking use this one."""

from dataclasses import dataclass
from functools import cached_property

from rosa_core.language.cues import cues
from rosa_core.language.figures import Figure, figures_in
from rosa_core.language.words import notions_in, words_in
from rosa_core.reading.lines import Flaw, Line


@dataclass(frozen=True, eq=False)
class Statement:
    """What can be said alone and stay true: a sentence, a table's row, or a name with its value."""

    text: str  # empty for a stretch that could not be read
    lines: tuple[Line, ...] = ()
    flaw: Flaw | None = None
    heading: "Statement | None" = None
    paragraph: int = 0

    @property
    def is_whole(self) -> bool:
        """Whether all of it is in view."""
        return bool(self.text) and self.flaw not in (Flaw.CUT, Flaw.HIDDEN)

    @property
    def is_clear(self) -> bool:
        """Whether it is whole and was read without doubt."""
        return self.flaw is None

    @property
    def height(self) -> float:
        return max((line.height for line in self.lines), default=0)

    @property
    def lead(self) -> "Statement | None":
        """The heading without which it may mean something else, such as "Do not use:" or "Children:"."""
        text = self.heading.text if self.heading else ""
        return self.heading if text.endswith(":") or cues("words.negation").begin(text) else None

    @property
    def with_heading(self) -> str:
        return f"{self.heading.text} {self.text}" if self.heading else self.text

    @cached_property
    def words(self) -> list[str]:
        return words_in(self.text)

    @cached_property
    def figures(self) -> tuple[Figure, ...]:
        return figures_in(self.text)

    @cached_property
    def notions(self) -> set[str]:
        return notions_in(self.text)


@dataclass(frozen=True)
class Document:
    parts: tuple[Statement, ...] = ()  # with each unread stretch in its place

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        return tuple(part for part in self.parts if part.text)

    @property
    def gaps(self) -> set[Flaw]:
        """Why some print was not read."""
        return {part.flaw for part in self.parts if part.flaw and not part.text}

    @cached_property
    def text(self) -> str:
        return "\n".join(statement.text for statement in self.statements)

    @cached_property
    def words(self) -> set[str]:
        return {word for statement in self.statements for word in statement.words}

    @cached_property
    def tallest(self) -> float:
        return max((statement.height for statement in self.statements), default=0)

    def under(self, heading: Statement) -> list[Statement]:
        """The parts that follow a heading, as far as the next one."""
        return [part for part in self.parts if part.heading is heading]
