"""Charts of chips, in each player's colour. ECharts needs neither pandas nor Vega, so they come quickly."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import streamlit as st

from daling.laptop.visit import Visit

_HEIGHT = 280  # pixels
_BAR_HEIGHT = 32
_NAME = {"width": 110, "overflow": "truncate"}
_DASHES = ("solid", "dashed", "dotted")  # so that no line depends on its colour alone


def lines(
    visit: Visit, history: Mapping[int, Mapping[str, int]], colours: Mapping[str, str], steps: str
) -> None:
    """`history` has the chips by name after so many `steps`: "rounds" or "games"."""
    series = [
        {
            "type": "line",
            "name": name,
            "color": colour,
            "showSymbol": False,
            "lineStyle": {"width": 3, "type": dashes},
            "data": [[step, chips.get(name, 0)] for step, chips in history.items()],
        }
        for (name, colour), dashes in zip(colours.items(), cycle(_DASHES))
    ]
    spec = {
        "xAxis": _axis(visit.words(f"standings.{steps}")) | {"max": max(history)},
        "yAxis": _axis(visit.words("standings.chips")),
        "legend": {"type": "scroll", "top": 0, "textStyle": _NAME},
        "grid": {"top": 40},
        "tooltip": {"trigger": "axis", "order": "valueDesc"},
        "series": series,
    }
    _draw(spec, _HEIGHT, visit.words("standings.over_time"))


def bars(amounts: Mapping[str, int], measure: str, colours: Mapping[str, str] = {}) -> None:
    data = [{"value": amount, "itemStyle": {"color": colours.get(name)}} for name, amount in amounts.items()]
    spec = {
        "xAxis": _axis(measure),
        "yAxis": {"type": "category", "inverse": True, "data": list(amounts), "axisLabel": _NAME},
        "tooltip": {},
        "series": [{"type": "bar", "name": measure, "data": data}],
    }
    _draw(spec, _BAR_HEIGHT * (len(amounts) + 3), measure)


def _axis(name: str) -> dict[str, object]:
    return {"type": "value", "minInterval": 1, "name": name, "nameLocation": "middle", "nameGap": 28}


def _draw(spec: dict[str, Any], height: int, alt: str) -> None:
    st.echarts_chart(spec | {"animation": False}, height=height, renderer="svg", alt=alt)
