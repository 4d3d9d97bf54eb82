"""From the value of `--teacher` to a teacher."""

import os
from pathlib import Path

from kg_sentiment.teacher.base import Teacher
from kg_sentiment.teacher.classifier import ClassifierTeacher
from kg_sentiment.teacher.minilm import MODEL_FILE, EnglishTeacher, MultilingualTeacher
from kg_sentiment.text import ENGLISH, Language


def load_teacher(name: str | os.PathLike[str] | Teacher | None = "auto", language: str = "en") -> Teacher | None:
    """Return the teacher of this name, or None for `none`. Its weights are loaded when it first reads.

    `auto` is the built-in teacher for English and the multilingual one for any other `language`; `built-in` and
    `multilingual` name them. Any other name or folder is that of a Hugging Face text classifier.

    >>> load_teacher("auto", "es").name
    'multilingual'
    """
    if name is None or isinstance(name, Teacher):
        return name
    english, multilingual = EnglishTeacher(), MultilingualTeacher()
    named = {teacher.name: teacher for teacher in (english, multilingual)}
    choices = {**named, "auto": english if Language.of(language).tag == ENGLISH.tag else multilingual, "none": None}
    if isinstance(name, str) and name.lower() in choices:
        return choices[name.lower()]
    if Path(name, MODEL_FILE).is_file():
        return EnglishTeacher(os.fspath(name), Path(name).resolve())
    return ClassifierTeacher(os.fspath(name))
