"""WhatsApp's chats, as Android and iOS export them in the phone's own locale."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from itertools import pairwise

from kg_sentiment.errors import InputError
from kg_sentiment.tables.reader import Reader, text_frame
from kg_sentiment.tables.source import Source

_MARK = "\u200e"  # iOS puts it before whatever the sender did not type
_OTHER_MARKS = re.compile("[\u200f\u202a-\u202e\u2066-\u2069\ufeff\r]")
_STAMP = re.compile(
    rf"(?m)^{_MARK}*\[?{_MARK}*(?P<written>(\d{{1,4}})[./-] ?(\d\d?)[./-] ?(\d{{1,4}})[^\d\n]{{1,12}}"
    r"(\d\d?)(?:[:.]|\sh\s)(\d\d)(?:[:.](\d\d))?[^\d\n\],;\t]{0,16}?)(?:\]|\s[-–])\s"
)
_SENDER = re.compile(r'([^\n"“„«]{1,80}?)\s?:(?:\s|$)')  # a notice has a colon only within what it quotes
_MORNING = r"(?i)(?<![a-z])a\.?\s?m|vorm|morgens|mañana|manhã|madrugada|öö|上午|凌晨|午前|오전|ص"
_EVENING = r"(?i)(?<![a-z])p\.?\s?m|nachm|abends|tarde|noche|noite|ös|下午|晚上|傍晚|午後|오후|م"
_DELETED = (
    "this message was deleted( by .*)?|you deleted this message( as admin)?|null|waiting for this message.*"
    "|missed (voice|video) call|se eliminó este mensaje|eliminaste este mensaje|(esta )?mensagem (foi )?apagada"
    "|diese nachricht wurde gelöscht|du hast diese nachricht gelöscht|ce message a été supprimé"
    "|vous avez supprimé ce message|questo messaggio è stato eliminato|hai eliminato questo messaggio"
    "|dit bericht is verwijderd|pesan ini (telah )?dihapus|bu mesaj silindi|данное сообщение удалено|تم حذف هذه الرسالة"
)
# In any language: <a few words> on the first line or at the end, a file's name, and what follows iOS's mark.
_NO_TEXT = (
    rf"(?i)\A(({_DELETED})\.?|(image|video|audio|sticker|gif|document) omitted|location: https\S+|.+ • {_MARK}.*)\Z"
    rf"|\A(<[^\W\d][^<>\n]+>|.+\.(jpe?g|png|webp|mp[34]|opus|pdf|vcf|docx?|xlsx?) \(.+\))(?=\n|\Z)"
    rf"| <\w+ \w+( \w+)*\.?>\Z|{_MARK}(<[^<>\n]+>|.*\Z)"
)
# iOS writes a notice under the name of the chat. Its media have a second mark, before the date.
_NOTICE = rf"(?i){_MARK}(?!{_DELETED}|<|\w+ omitted)|messages and calls are end-to-end encrypted\."
_ORDERS = {"year first": (0, 1, 2), "day first": (2, 1, 0), "month first": (2, 0, 1)}


def is_chat(source: Source) -> bool:
    head = _OTHER_MARKS.sub("", source.head).lstrip()
    stamps = list(_STAMP.finditer(head)) if _STAMP.match(head) else []
    return 4 * sum(bool(_SENDER.match(head, stamp.end())) for stamp in stamps) >= len(stamps) > 0


def open_chat(source: Source) -> Reader:
    text = _OTHER_MARKS.sub("", source.text())
    stamps = list(_STAMP.finditer(text))
    order, times = _times(stamps, source.name)
    rows = []
    for stamp, end, time in zip(stamps, [*(stamp.start() for stamp in stamps[1:]), len(text)], times, strict=True):
        if sender := _SENDER.match(text, stamp.end(), end):
            body = text[sender.end() : end].strip()
            if _MARK in stamp[0] or not re.match(_NOTICE, body):
                author = sender[1].strip(f"{_MARK}~ \u202f")
                rows.append([str(time), author, re.sub(_NO_TEXT, "", body).strip(), stamp["written"]])
    frame = text_frame(rows, ["date", "author", "text", "written_date"])
    notes = [f"dates read {order}", *[f"notices left out: {len(stamps) - len(rows):,}"] * (len(rows) < len(stamps))]
    batches = partial(iter, [(frame, range(1, len(rows) + 1))])
    return Reader("a WhatsApp chat", frame.columns, batches, "message", text_columns=["text"], notes=notes)


def _times(stamps: list[re.Match[str]], name: str) -> tuple[str, list[datetime]]:
    """The order of day and month that makes every date valid and the chat shortest. Within one day, the usual one."""
    readings = {}
    for order in ["year first"] if len(stamps[0][2]) == 4 else ["day first", "month first"]:
        with suppress(ValueError):
            readings[order] = [_time(stamp, _ORDERS[order]) for stamp in stamps]
    if not readings:
        raise InputError(f"{name} is a WhatsApp chat whose dates, such as {stamps[0]['written']}, fit no one calendar.")
    is_american = re.match(r"[1-9]\d?/[1-9]\d?/\d\d, .*[AP]M", stamps[0]["written"])

    def length(order: str) -> tuple[timedelta, bool]:
        steps = (abs(later - earlier) for earlier, later in pairwise(readings[order]))
        return sum(steps, timedelta()), (order == "month first") != bool(is_american)

    return (best := min(readings, key=length)), readings[best]


def _time(stamp: re.Match[str], positions: tuple[int, int, int]) -> datetime:
    *date, hour, minute, second = (int(number or 0) for number in stamp.groups()[1:])
    year, month, day = (date[position] for position in positions)
    if (is_evening := re.search(_EVENING, stamp["written"])) or re.search(_MORNING, stamp["written"]):
        hour = hour % 12 + 12 * bool(is_evening)
    return datetime(year if year > 99 else 2000 + year, month, day, hour, minute, second)
