"""The top of the page: the few figures and findings that a reader in a hurry needs."""

from typing import Iterator, List, Sequence

from . import words
from .comparison import Entry, remarks
from .markup import Markup, folded, join, tag
from .report import OFFICIAL_SECONDS, Report

MOST_FINDINGS = 5


def heading(entries: Sequence[Entry]) -> Markup:
    days = sorted({f"{entry.report.began:%Y-%m-%d}" for entry in entries if entry.report.began})
    machines = {entry.report.hardware for entry in entries}
    facts = [
        words.counted(len(entries), "run"),
        " to ".join(days[:1] + days[1:][-1:]),
        machines.pop() if len(machines) == 1 else "",
    ]
    return tag("header", tag("h1", "HPCG results"), tag("p", " · ".join(filter(None, facts))))


def cards(entries: Sequence[Entry]) -> Markup:
    return tag("div", *_cards(entries), kind="cards")


def _cards(entries: Sequence[Entry]) -> Iterator[Markup]:
    best = max(entries, key=lambda entry: entry.report.rating or 0)
    last = entries[-1]
    if best.report.rating is None:
        yield _card("Rating", "None", "No run here is a valid HPCG result", "bad")
    else:
        value = join([words.figure(best.report.rating), tag("small", " GFLOP/s")])
        title = "Best rating" if len(entries) > 1 else "Rating"
        yield _card(title, value, f"{best.name()}, on {words.size(best.report)}")

    if last.change() is not None:
        yield _change_card(last)

    yield _validity_card(entries)
    checked = [entry for entry in entries if _has_compared_nodes(entry.report)]
    if checked:
        yield _health_card(checked)


def _change_card(last: Entry) -> Markup:
    """More nodes are no improvement in themselves, so their count is divided out."""
    title, change = "Last run against the first", words.change(last.change())
    now, then = last.report, last.first
    if now.nodes and then.nodes and now.nodes != then.nodes:
        value = join([words.change(last.change_per_node()), tag("small", " per node")])
        return _card(title, value, f"{words.counted(now.nodes, 'node')} against {then.nodes:,}")
    if now.ranks != then.ranks:
        return _card(title, change, f"{words.counted(now.ranks, 'rank')} against {then.ranks:,}")
    return _card(title, change, last.name())


def _validity_card(entries: Sequence[Entry]) -> Markup:
    valid = [entry.report for entry in entries if entry.report.rating]
    short = sum(r.seconds is not None and r.seconds < OFFICIAL_SECONDS for r in valid)
    note = "They passed HPCG's checks" if len(valid) > 1 else "It passed HPCG's checks"
    if short:
        subject = "It" if len(entries) == 1 else f"{short:,}"
        note = f"{subject} ran less than the {OFFICIAL_SECONDS // 60} minutes of an official result"
    mood = "good" if len(valid) == len(entries) else "bad"
    return _card("Valid HPCG runs", f"{len(valid)} of {len(entries)}", note if valid else "", mood)


def _has_compared_nodes(report: Report) -> bool:
    return report.health.suspect_count is not None and report.nodes != 1


def _health_card(checked: Sequence[Entry]) -> Markup:
    ailing = [entry for entry in checked if entry.report.health.suspects]
    if not ailing:
        return _card(
            "Suspect nodes",
            "None",
            f"In {words.counted(len(checked), 'run')} on several nodes",
            "good",
        )
    entry = ailing[-1]
    health = entry.report.health
    note = f"In #{entry.number}; the worst is {health.suspects[0].split(',')[0]}"
    if len(ailing) > 1:
        note += f". {len(ailing)} runs named some"
    return _card("Suspect nodes", words.whole(health.suspect_count), note, "bad")


def _card(title: str, value: str, note: str, mood: str = "") -> Markup:
    return tag("div", tag("h2", title), tag("strong", value, kind=mood), tag("p", note))


def findings(entries: Sequence[Entry]) -> Markup:
    """The last run's first, since it is the likeliest to need action."""
    items: List[Markup] = [
        tag("li", tag("b", entry.name()), " ", remark[0].upper() + remark[1:])
        for entry in reversed(entries)
        for remark in remarks(entry.report)
    ]
    if not items:
        return Markup()
    shown, rest = items[:MOST_FINDINGS], items[MOST_FINDINGS:]
    more = folded(f"{len(rest):,} more", tag("ul", *rest)) if rest else ""
    return tag("section", tag("h2", "Needs attention"), tag("ul", *shown), more, kind="findings")
