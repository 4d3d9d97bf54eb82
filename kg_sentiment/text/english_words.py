"""The word lists of English, all model-written. `english.tsv` has its word statistics."""

CONTRACTIONS = tuple(
    stem + "n't"
    for stem in "ai are ca could did does do had has have is might must need sha should was were wo would".split()
)
NEGATORS = (
    *CONTRACTIONS,
    *"not no never none nothing nobody nowhere neither nor cannot without hardly barely scarcely rarely seldom".split(),
    *("n't", "non", "far from", "w/o", "no longer"),
)
_INTENSIFIERS = """absolutely completely deeply entirely especially extremely hella highly hugely incredibly majorly
    most particularly quite really remarkably so soo such terribly thoroughly too totally truly utterly very""".split()
_DOWNTONERS = [*"almost fairly kinda marginally mildly partly slightly somewhat sorta".split(), "kind of", "sort of"]
BOOSTERS = dict.fromkeys(_INTENSIFIERS, 0.3) | dict.fromkeys(_DOWNTONERS, -0.4)
# Pronouns, determiners, auxiliaries and prepositions. "Up" and "down" are left out, since they give a direction.
GRAMMAR_WORDS = frozenset(
    """
    i me my mine myself you u your ur yours yourself he him his himself she her hers herself it its itself we us our
    ours ourselves they them their theirs themselves i'm im i've i'd i'll you're you've you'd you'll we're we've we'd
    we'll they're they've they'd they'll he'd he'll she'd she'll 's a an the this that these those some any each every
    all both many much other another such one who whom whose which what when where there here am is are was were be
    been being do does did has have had having will would can could shall may might get got of in on at to for from by
    with about into onto off out as than then or if so just now rt via
    """.split()
)
CONTRASTS = ("but", "however")
CONJUNCTIONS = (
    *("and", "&", "because", "cause", "cuz", "since", "until", "unless", "while", "although", "though"),
    *("not only", "not just", "no doubt", "no matter", "no wonder", "nothing but", "or not"),  # these negate nothing
)

_PEOPLES = """
    afghan african albanian algerian american angolan arab arabian arabic argentine argentinian armenian asian
    aussie australian austrian azerbaijani bangladeshi belarusian belgian bengali bolivian bosnian brazilian brit
    british briton bulgarian burmese cambodian cameroonian canadian caribbean catalan chilean chinese colombian
    congolese croatian cuban cypriot czech dane danish dominican dutch ecuadorian egyptian emirati english eritrean
    estonian ethiopian european filipina filipino finn finnish french georgian german ghanaian greek guatemalan
    haitian hawaiian honduran hungarian icelandic indian indonesian iranian iraqi irish israeli italian jamaican
    japanese jordanian kazakh kenyan korean kurd kurdish kuwaiti latvian lebanese liberian libyan lithuanian
    macedonian malaysian maltese mexican moldovan mongolian moroccan nepalese nepali nicaraguan nigerian norwegian
    pakistani palestinian panamanian persian peruvian pole polish portuguese punjabi qatari rican romanian russian
    rwandan salvadoran saudi scandinavian scot scottish senegalese serb serbian singaporean slav slavic slovak
    slovenian somali somalian spaniard spanish sudanese swede swedish swiss syrian taiwanese tamil tanzanian thai
    tibetan tunisian turk turkish ugandan ukrainian uruguayan uyghur uzbek venezuelan vietnamese welsh yemeni
    zambian zimbabwean aboriginal aborigine biracial black brown caucasian ethnic ethnicity gypsies gypsy hispanic
    indigenous inuit latina latino latinx maori minorities minority multiracial native race racial roma romani
    tribal white blackness caste colored emigration interracial moor multicultural paddy racially soviet yank asylum
    foreign foreigner immigrant immigration migrant refugee undocumented
"""
_FAITHS = """
    agnostic amish anglican atheism atheist baptist buddhism buddhist catholic catholicism christian christianity
    church evangelical hijab hindu hinduism imam islam islamic jain jew jewish judaism koran lutheran methodist
    mormon moslem mosque muslim orthodox pagan presbyterian priest protestant quaker quran rabbi religion religious
    shia shiite sikh sikhism sunni synagogue zionist believer caliph chapel churches devout evangelist monk nun
    paganism puritan shaman sharia temple worshiper worshipper
"""
_GENDERS = """
    boy boyfriend brother dad daughter father female feminine feminism feminist gender gentleman gentlemen girl
    girlfriend guy he he'd he'll her hers herself him himself his husband ladies lady male man masculine men mom
    mother mum she she'd she'll sister son wife wives woman women aunt bride bro daddies daddy dude gal girlie girly
    granddad granddaughter grandfather grandma grandmother grandpa grandson mama momma mommies mommy mummy nephew
    niece schoolboy schoolgirl stepdad stepfather stepmother uncle wifey homo straight asexual bisexual cisgender
    gay heterosexual homosexual homosexuality intersex lesbian lgbt lgbtq nonbinary pansexual queer trans
    transgender transsexual
"""
_OTHERS = """
    autism autistic blind deaf disabilities disability disabled handicapped wheelchair blindness deafness handicap
    adolescent boomer elderly millennial pensioner senior teen teenage teenager youth anarchist capitalist communism
    conservatism gop leftist nationalist neocon socialism communist conservative dem democrat liberal libertarian
    republican socialist tories tory
"""

GROUP_WORDS = frozenset(
    word + ending * word.isalpha()
    for word in f"{_PEOPLES} {_FAITHS} {_GENDERS} {_OTHERS}".split()
    for ending in ("", "s")
)
# Where a word for a group of people stands, and how one ends.
BEFORE_GROUPS = ("those", "these", "anti", "pro", "fellow", "ethnic", "devout", "against", "deport", "illegal")
AFTER_GROUPS = tuple(
    """who people peoples ppl folks men women girls boys kids children families person community communities minority
    minorities tribe tribes voters refugees immigrants migrants descent heritage faith""".split()
)
COORDINATORS = ("and", "or", "&", "/", "vs")
GROUP_ENDING = r"((?<!s)(?<!ou|ic)(?<!osi|iti|asi)s|ese|ian|ist|ite|i|(wo)?m[ae]n|people|folks?|sexual)$"

# What the word before a name says of it.
NAME_CUES = {
    "locative": "in at to from near into towards outside across".split(),
    "definite": ["the"],
    "indefinite": "a an my your our their his her this any some no another every".split(),
    "predicate": "am is are was were be been being get gets got getting so too very not just i'm you're".split(),
    "title": """mr mrs ms dr sir lord lady sen senator rep congressman congresswoman gov governor pres president vp pm
        speaker secretary mayor judge prof professor coach ceo chairman""".split(),
    "source": ["rt", "mt"],
}
ALWAYS_CAPITALISED = ("i", "i'd", "i'll", "i'm", "i've")  # and no names
CALENDAR_WORDS = frozenset(
    """monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays thursdays fridays saturdays
    sundays mon tue tues wed thu thur thurs fri sat sun january february march april may june july august september
    october november december jan feb mar apr jun jul aug sep sept oct nov dec""".split()
)
# The ending of a word for a country's people, as a pattern, and that of the country.
DEMONYM_ENDINGS = (("ans?", "a"), ("ians?", ""), ("ians?", "a"), ("ians?", "y"), ("ese", "a"), ("ese", ""), ("is?", ""))
# A company's legal form, and what stands for a handle in an anonymised corpus.
NO_NAMES = tuple("inc corp corporation ltd llc plc co @user @username @mention @someone @anonymous".split())
# What stands before and after the name in a handle or hashtag.
HANDLE_PREFIXES = ("real", "thereal", "the real", "official", "the", "iam", "i am", "its", "team", "ask")
HANDLE_SUFFIXES = ("official", "hq", "uk", "usa", "us", "mp", "help", "helps", "support", "care", "cares", "assist")
# For graphs that come without redirects.
_ABBREVIATIONS = {
    "United States": "us usa america",
    "United Kingdom": "uk britain",
    "European Union": "eu",
    "United Nations": "un",
    "United Arab Emirates": "uae",
    "New Zealand": "nz",
    "New York City": "nyc",
    "Los Angeles": "la",
    "San Francisco": "sf",
    "Washington, D.C.": "dc",
    "Republican Party (United States)": "gop republicans",
    "Democratic Party (United States)": "dems democrats",
    "Federal Bureau of Investigation": "fbi",
    "Central Intelligence Agency": "cia",
    "National Health Service": "nhs",
    "Associated Press": "ap",
    "National Football League": "nfl",
    "National Basketball Association": "nba",
    "National Hockey League": "nhl",
    "Major League Baseball": "mlb",
}
ABBREVIATIONS = {short: full for full, shorts in _ABBREVIATIONS.items() for short in shorts.split()}
