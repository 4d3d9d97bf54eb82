"""Scores for common emoji and emoticons, within ±4. They are model-labelled: a starting point that `adapt` moves."""

from math import copysign

from kg_sentiment.lexicon.entries import Entry

_SIGNS = {
    3.0: "😍 🥰 ❤ ♥ ♡ 💕 💖 💗 💘 💙 💚 💛 💜 💝 💞 💓 🧡 🤍 🤎 ❣ 😻 🤩 🥳 😘 🫶 💟",
    2.3: "😀 😃 😄 😁 😊 ☺ ☻ 🙂 🤗 😇 😚 😙 😋 😺 😸 😽 👍 👏 🙌 🎉 🎊 👌 💯 🏆 🥇 💐 ^_^ ^^ ^.^",
    1.5: "😆 😂 🤣 😎 😉 😌 😗 😛 😜 😝 🤪 😹 💪 🙏 ✨ 🌟 ⭐ 💋 🌹 🌸 🌈 🎁 🎂 🎈 🥂 🍾 🤝 ✌ 🤞 🤟 🤘 🔥 ☀ 🌞 ✅ *_*",
    1.0: "🚀 📈",
    -1.2: "😐 😑 😬 😳 😴 🥱 🤨 🤷 😮‍💨 😰 😨 😱 😷 🫠 🤡 ❌ 🚫 📉 -_- -.- >_< >.<",
    -2.2: "😕 🙁 ☹ 😟 😔 😞 😢 😥 😓 😪 😣 😖 😩 😫 😭 😒 🙄 🤦 😦 😧 😿 🤒 🤕 😵 😤 💩 👎 T_T ;_; ;( :'-( D:",
    -3.0: "😠 😡 🤬 👿 😾 💔 🤢 🤮 🖕",
}
_VOTES = {f"{vote:+}": copysign(min(1 + abs(vote) / 2, 2.0), vote) for vote in range(-5, 6) if vote}


def emoji_entries() -> list[Entry]:
    return [Entry(sign, score) for score, signs in _SIGNS.items() for sign in signs.split()]


def vote_entries() -> list[Entry]:
    return [Entry(vote, score) for vote, score in _VOTES.items()]
