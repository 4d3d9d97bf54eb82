"""From the value of `--teacher` to a teacher."""

import os
from pathlib import Path

from kg_sentiment.teacher.classifier import Classifier
from kg_sentiment.teacher.minilm import MODEL_FILE, EnglishModel, MultilingualModel
from kg_sentiment.teacher.teacher import Teacher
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
    keyword = name.lower() if isinstance(name, str) else None
    if keyword == "none":
        return None
    if keyword == "auto":
        keyword = EnglishModel.name if Language.of(language).tag == ENGLISH.tag else MultilingualModel.name
    if keyword == EnglishModel.name:
        return Teacher(EnglishModel())
    if keyword == MultilingualModel.name:
        return Teacher(MultilingualModel())
    if Path(name, MODEL_FILE).is_file():
        return Teacher(EnglishModel(os.fspath(name), Path(name).resolve()))
    return Teacher(Classifier(os.fspath(name)))
