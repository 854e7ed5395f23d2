"""What people call a total, a mean or another statistic, in several languages."""

import re

_SUM = (
    r"(grand |sub-? ?|sous-)?tota(ls?|l[ei]|les|al|ux|lt)|(zwischen)?sum(s|me|ma|a)?|somme|soma"
    r"|(ins)?gesamt\w*|zusammen|razem|ogółem|celkem|toplam|итого|всего|合計|合计|总计|總計|총계|합계|σ"
)
_MEAN = r"means?|averages?|avg|mittelwert|durchschnitt|moyenne|promedio|m[eé]dia|среднее|平均"

TOTAL = re.compile(rf"\W*(.{{1,40}} (sub)?total|{_SUM})\W*", re.IGNORECASE)
SUMMARY = re.compile(rf"\W*({_SUM}|{_MEAN}|overall|all \w+)\b.{{0,40}}", re.IGNORECASE)
# These can also be a name, a state or an answer, so they prove nothing alone.
MENTIONS_SUM = re.compile(rf"\b({_SUM}|(teil)?ergebnis)\b", re.IGNORECASE)
STATISTIC = re.compile(
    r"(all|n|count|obs\w*|min(imum)?|max(imum)?|median|mode|range|var(iance)?|s\.?[de]"
    r"|st(an)?d?(ard)?\.? ?(dev|err)\w*|std)\W*",
    re.IGNORECASE,
)
