from kg_sentiment.text.english_words import GROUP_WORDS

__all__ = ["GROUP_WORDS"]
