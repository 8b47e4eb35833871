"""What may be said of the model's own answer, where the print did not settle the question."""

from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from rosa_core.answers import naming
from rosa_core.answers.allergens import is_verdict, may_guess
from rosa_core.answers.answer import Certainty, Evidence, Finding
from rosa_core.answers.asking import Asked, Topic
from rosa_core.answers.grounding import Grounding, ground, is_read
from rosa_core.answers.loops import without_loops
from rosa_core.answers.medicine import doses_in, is_medicine
from rosa_core.decoding.candidates import Candidate
from rosa_core.decoding.selection import pool
from rosa_core.language.figures import Figure, Kind, figures_in, without_figures
from rosa_core.language.normaliser import normalise
from rosa_core.language.words import clause, ends_sentence, is_yes_or_no, notions_in, sentences_in, words_in
from rosa_core.reading.document import Document

_RIVAL_SHARE = 0.5  # of the winner's pooled probability
_LIKELY = 0.4  # probability from which agreeing views may give a figure that was not read
_MOST_COUNTED = 12


def vetted(evidence: Evidence, text: str, asked: Asked, document: Document, grounding: Grounding) -> Evidence:
    """The evidence, marked as baseless if the answer is one that is not spoken even with a hedge."""
    statement, figures = grounding.statement, figures_in(text)
    if statement and statement.is_clear:
        return evidence
    if evidence.yes_or_no and (_is_for_the_print(asked, document) or not may_guess(asked)):
        return replace(evidence, baseless=True)
    if _counts_things(figures, asked, document):
        return replace(evidence, number_unconfirmed=False)
    if is_verdict(text) or doses_in(text, asked.is_about_medicine):
        return replace(evidence, baseless=True)
    if not figures:
        return evidence
    # "Windows 7" may be cut or set in two lines, and is no amount.
    is_name = asked.topic == Topic.IDENTITY and bool(notions_in(without_figures(text)))
    if statement:
        return replace(evidence, baseless=not (statement.is_whole or is_name) or evidence.baseless)
    if is_name and all(is_read(figure, document.statements) for figure in figures):
        return evidence
    return replace(evidence, baseless=not may_give_unread(evidence, asked, document))


def may_give_unread(evidence: Evidence, asked: Asked, document: Document) -> bool:
    """Handwriting and other scripts are beyond the recogniser, so there agreeing views may answer."""
    is_display = asked.topic in (Topic.DISPLAY, Topic.TEMPERATURE) and not any(
        each.figures for each in document.statements
    )
    has_unread = bool(document.gaps) or not document.statements or is_display
    if not evidence.number_unconfirmed:  # a name may also stand in print that was read in part
        has_unread |= not all(each.is_whole for each in document.statements)
    likelihood = evidence.share if evidence.probability is None else evidence.probability
    return has_unread and evidence.agreement > 0 and likelihood >= _LIKELY and not evidence.baseless


def guess(
    winner: Candidate,
    candidates: Sequence[Candidate],
    certainty: Certainty,
    asked: Asked,
    document: Document,
    grounding: Grounding,
) -> Finding:
    text, statement, against = clause(winner.text), grounding.statement, grounding.against
    if against and against.is_clear:
        return Finding(Certainty.UNSURE, clause(against.text), (against,), before=asked.say("answer.label_says"))
    rival = _rival(winner, candidates, document) if certainty == Certainty.UNSURE else None
    if certainty == Certainty.CANNOT_TELL or against or (rival and is_yes_or_no(text)):
        # Where the guess is withheld, the line that holds it would pass for the answer.
        label = naming.label_sentence(asked, naming.label(asked, document, "", avoid=statement))
        return Finding(Certainty.CANNOT_TELL, before=asked.say("answer.cannot_tell"), after=label, is_guess=True)
    figures = figures_in(text)
    if statement and statement.is_whole and figures and asked.topic != Topic.IDENTITY:
        return Finding(certainty, quotes=(statement,), is_guess=True)
    finding = naming.with_label(text, rival, candidates, certainty, asked, document, statement)
    if figures and not (statement and statement.is_clear) and not _counts_things(figures, asked, document):
        return replace(finding, before=f"{finding.before} {asked.say('answer.number_unconfirmed')}")
    return finding


def free_text(candidate: Candidate, asked: Asked, document: Document) -> Finding:
    """A description or a long answer. Nothing corroborates it, so it is never sure, and what could harm is left out."""
    text, was_cut = without_loops(candidate.text, finished=candidate.finished)
    of_medicine = asked.is_of_medicine or is_medicine(f"{text}\n{document.text}")
    clear = [each for each in document.statements if each.is_clear]

    def may_be_said(sentence: str) -> bool:
        if ground(sentence, document).statement in clear:
            return True
        unread = [figure for figure in figures_in(sentence) if not is_read(figure, clear)]
        # A strength that is printed may be repeated, but the model does not get to say how much to take.
        is_dose = any(
            each in unread or each.unit not in ("mg", "mcg", "iu") for each in doses_in(sentence, of_medicine)
        )
        is_overruled = any(figure.unit or figure.kind != Kind.NUMBER for figure in unread) and any(
            each.figures for each in clear
        )
        return not (is_dose or is_overruled or is_verdict(sentence))

    sentences = sentences_in(text)
    kept = " ".join(filter(may_be_said, sentences))
    is_broken_off = not candidate.finished and text == " ".join(candidate.text.split()) and not ends_sentence(text)
    if not kept or is_broken_off:
        return Finding(Certainty.CANNOT_TELL, text, before=asked.say("answer.cannot_tell"))
    said = [asked.say("answer.impression"), asked.say("answer.sure", answer=clause(kept))]
    if kept != " ".join(sentences):
        said.append(asked.say("answer.left_out"))
    elif was_cut:
        said.append(asked.say("answer.cut"))
    if not all(is_read(figure, clear) for figure in figures_in(kept)):
        said.append(asked.say("answer.numbers_unconfirmed"))
    return Finding(Certainty.UNSURE, kept, before=" ".join(said))


def _is_for_the_print(asked: Asked, document: Document) -> bool:
    """Only a label can say "Is this water?", and only a bill "Is there a fee?". No model gets to say what to do."""
    if asked.says("question.for_the_print"):
        return True
    clear = [each for each in document.statements if each.is_clear and each.notions]
    is_bill = not asked.is_about_looks and any(figure.kind == Kind.MONEY for each in clear for figure in each.figures)
    return is_bill or bool(clear and (asked.says("question.is_it") or asked.known_subjects))


def _counts_things(figures: Sequence[Figure], asked: Asked, document: Document) -> bool:
    """Whether the answer counts things in view, and does not read a printed amount."""
    if len(figures) != 1 or not asked.says("question.counting") or asked.topic != Topic.AMOUNT:
        return False
    is_small = (
        figures[0].unit in ("", "tablet") and figures[0].text[0] != "-" and (figures[0].amount or 99) <= _MOST_COUNTED
    )
    is_printed = any(each.figures and asked.subjects & each.notions for each in document.statements)
    return is_small and not is_printed and not asked.known_subjects and not asked.is_of_medicine


def _rival(winner: Candidate, candidates: Sequence[Candidate], document: Document) -> str | None:
    """Another answer that is nearly as likely, and says something else."""
    pooled, answer = pool(candidates), normalise(winner.text)
    least, words = _RIVAL_SHARE * sum(each.total for each in pooled if each.answer == answer), set(words_in(answer))
    for entry in pooled:
        other = set(words_in(entry.answer))
        is_same = other <= words or words <= other or Levenshtein.normalized_similarity(entry.answer, answer) > 0.7
        if entry.total >= least and not is_same and naming.is_harmless(entry.best.text, document):
            return clause(entry.best.text)
    return None
