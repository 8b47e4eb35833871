"""All the print of a photo, as statements in reading order. Reading aloud, answering and checking use this one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rosa_core.language.ages import ages_in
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
    def wording(self) -> str:
        """The same for two readings that differ only in case, spaces and marks outside a number."""
        return "".join(self.words)

    def is_part_of(self, other: "Statement") -> bool:
        """Whether the other is this with more of it in view, as "2.5 mL" is of "5 mL"."""
        if not self.wording or self.wording == other.wording or self.wording not in other.wording:
            return False
        if self.heading and (self.lead or ages_in(self.heading.text)):
            return self.heading.wording in "".join(words_in(other.with_heading))
        # A flawed reading may have run on into a neighbour's scraps, which adds words but lengthens none.
        return other.is_clear or f" {' '.join(self.words)} " not in f" {' '.join(other.words)} "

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
    def lines(self) -> set[Line]:
        return {line for statement in self.statements for line in statement.lines}

    @cached_property
    def tallest(self) -> float:
        return max((statement.height for statement in self.statements), default=0)

    def under(self, heading: Statement) -> list[Statement]:
        """The parts that follow a heading, as far as the next one."""
        return [part for part in self.parts if part.heading is heading]


def without_repeats(documents: Sequence[Document]) -> list[Document]:
    """Photos of one thing overlap. What an earlier one held is left out, and so is a scrap that another holds whole."""
    said: set[tuple[str, str]] = set()
    new = []
    for document in documents:
        elsewhere = [each for other in documents if other is not document for each in other.statements if each.is_clear]
        keys = {each: (each.heading.wording if each.heading else "", each.wording) for each in document.statements}
        repeats = {
            each
            for each, key in keys.items()
            if key in said
            or any(each.is_part_of(other) for other in elsewhere if each.figures or not each.is_clear)
            or (not each.is_clear and any(each.wording == other.wording for other in elsewhere))
        }
        headings = {each.heading for each in document.statements if each not in repeats}
        said |= {key for each, key in keys.items() if each not in repeats}
        new.append(Document(tuple(each for each in document.parts if each not in repeats - headings)))
    return new
