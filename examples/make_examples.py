"""Write posts.csv: synthetic posts about four fictional airlines. The same seed gives the same file."""

import csv
import random
from datetime import date, timedelta
from pathlib import Path

POSTS = 480
FIRST_DAY, DAYS = date(2025, 1, 6), 56

# The ways to write each airline, its hubs, and the odds of a positive, a negative and a neutral post.
AIRLINES = [
    (["Bluejay Airways", "Bluejay", "@BluejayAirways", "#BluejayAirways"], ["Seattle", "Denver"], (6, 2, 2)),
    (["Northwind Airlines", "Northwind", "@Northwind", "#northwind"], ["Boston", "NYC", "London"], (4, 4, 2)),
    (["Corvid Air", "Corvid", "@CorvidAir", "corvid air"], ["Chicago", "New York City", "Phoenix"], (2, 6, 2)),
    (["Happy Skies", "Happy Skies", "@FlyHappy", "#HappySkies"], ["Miami", "Houston"], (1, 7, 2)),
]
CITIES = [city for _, hubs, _ in AIRLINES for city in hubs]
ILLNESSES = ["flu", "flu", "influenza", "norovirus", "migraine"]
WEATHER = ["blizzard", "blizzard", "thunderstorm", "fog"]

# What happened, mostly in words that a general lexicon scores otherwise or not at all.
EVENTS = {
    "positive": """got an upgrade on {airline} to {city}
        {airline} gave me an upgrade out of {city}
        so much legroom on {airline} today
        {airline} landed early in {city}
        the {airline} crew brought warm cookies
        window seat, legroom and cookies with {airline}
        {airline} got us into {city} early despite the {weather}
        the {airline} lounge in {city} has showers
        an upgrade and a lounge pass from {airline}
        the {airline} crew looked after my son and his {illness}
        nonstop from {city} to {other} on {airline}
        {airline} wifi is wicked fast""",
    "negative": """{airline} has had me on hold for {number} minutes
        still on hold with {airline}, can anyone help
        {number} minutes at the gate in {city} and no word from {airline}
        {airline} changed our gate again
        {airline} offered a credit instead of a refund
        a credit that expires in a month, {airline}
        {airline} please help, my bag is in {other} and I am in {city}
        I need help and the {airline} desk in {city} is empty
        {airline} left us on the tarmac for hours in the {weather}
        rebooked by {airline} via {other} with a voucher
        caught {illness} on {airline} and they offer a credit
        {airline} put me on hold, then sent me to another gate for help
        another lost bag with {airline}, hours in line for a voucher
        the {weather} closed {city} and {airline} rebooked nobody""",
    "neutral": """{airline} adds a route from {city} to {other} {link}
        Does {airline} fly to {city} on Sundays?
        Flying {airline} to {city} on the {day}th
        Which terminal does {airline} use in {city}?
        {airline} publishes its summer timetable {link}
        Forecast for {city}: {weather} by the evening {link}
        Best Buy opened a kiosk beside the {airline} desk in {city}
        {airline} to start flights to Great Britain in June {link}
        Airport staff in {city} get a briefing on Ebola and {illness} {link}""",
}
OPINIONS = {
    "positive": """love it|brilliant crew|what a lovely trip|so happy right now|excellent service|best flight in years
        |really impressed|wonderful|not bad at all|great job|thank you so much|sooo good|a perfect start""",
    "negative": """awful|worst trip ever|this is ridiculous|so angry|terrible service|not happy|what a mess|I hate this
        |really disappointed|rude and useless|HORRIBLE|pathetic|fed up|a miserable day""",
}
ENDINGS = {
    "positive": [":)", ":-D", "😍", "👍", "❤️", "#happy", "#BestCrewEver", "!"],
    "negative": [":(", ":-/", "😡", "😞", "👎", "#fail", "#NeverAgain", "!!"],
}
COMPARISONS = [
    ("{airline} was excellent, {rival} was awful", "neutral"),
    ("{rival} was late, but {airline} was wonderful and got me to {city}", "positive"),
    ("{airline} was fine, but {rival} ruined the trip home from {city}", "negative"),
]


def make_post(rng: random.Random) -> tuple[str, str]:
    (names, hubs, odds), (rivals, _, _) = sorted(rng.sample(AIRLINES, 2), key=AIRLINES.index)
    is_comparison = rng.random() < 0.06
    if not is_comparison:
        names, hubs, odds = rng.choice(AIRLINES)
    city = rng.choice(hubs)
    label = rng.choices(list(EVENTS), odds)[0]
    template = rng.choice(EVENTS[label].splitlines()).strip()
    if is_comparison:
        template, label = rng.choice(COMPARISONS)
    elif label != "neutral":
        if rng.random() < 0.8:
            opinion = rng.choice(OPINIONS[label].split("|")).strip()
            template = rng.choice([f"{template}, {opinion}", f"{template}. {opinion}", f"{opinion}: {template}"])
        if rng.random() < 0.45:
            template += " " + rng.choice(ENDINGS[label])
    text = (template[0].upper() + template[1:]).format(
        airline=rng.choice(names),
        rival=rng.choice(rivals),
        city=city,
        other=rng.choice([other for other in CITIES if other != city]),
        illness=rng.choice(ILLNESSES),
        weather=rng.choice(WEATHER),
        number=rng.randrange(35, 180, 5),
        day=rng.randrange(4, 21),
        link=f"https://example.org/{rng.randrange(1000, 9999)}",
    )
    return text, label


def main() -> None:
    rng = random.Random(7)
    labels: dict[str, str] = {}
    while len(labels) < POSTS:
        labels.setdefault(*make_post(rng))
    with Path(__file__).with_name("posts.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["id", "date", "text", "label"])
        for row, (text, label) in enumerate(labels.items()):
            writer.writerow([row + 1, FIRST_DAY + timedelta(row * DAYS // POSTS), text, label])


if __name__ == "__main__":
    main()
