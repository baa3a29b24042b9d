"""Tables and charts as plain HTML and SVG.

Streamlit's own tables load pandas, and its charts make the browser run Vega. Each takes a second or more.
"""

from collections.abc import Mapping, Sequence
from html import escape

import streamlit as st

from daling.drawing.chart import chart
from daling.laptop import pictures


def table(headings: Sequence[str], rows: Sequence[Sequence[str]], label: str) -> None:
    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    whole = f"<table><thead>{line('th', headings)}</thead><tbody>{body}</tbody></table>"
    # On a narrow screen it scrolls sideways, which a keyboard can do only if it takes the focus.
    st.html(f'<div class="figures" role="group" tabindex="0" aria-label="{escape(label)}">{whole}</div>')


def lines(history: Mapping[int, Mapping[str, int]], names: Sequence[str], extent: str, alt: str) -> None:
    """`history` has the chips by name at each step, and `extent` says how many steps there are."""
    numbered = {
        step: {number: chips.get(name, 0) for number, name in enumerate(names)}
        for step, chips in history.items()
    }
    picture = pictures.render("lines", chart=chart(numbered), names=names, extent=extent)
    st.image(picture, width="stretch", alt=alt)


def bars(amounts: Mapping[str, int]) -> None:
    """The largest first. A negative amount runs left from zero."""
    low, high = min(0, *amounts.values()), max(0, *amounts.values())
    span, rows = max(high - low, 1), []
    for name, amount in sorted(amounts.items(), key=lambda entry: -entry[1]):
        place = f"margin-left: {(min(amount, 0) - low) / span:.1%}; width: {abs(amount) / span:.1%}"
        figure = str(amount).replace("-", "−")
        rows.append(f'<bdi>{escape(name)}</bdi><div class="bar" style="{place}"></div><b>{figure}</b>')
    st.html(f'<div class="bars">{"".join(rows)}</div>')
