"""English words for groups of people. They are never learnt: how a corpus speaks of a group is a finding about the
corpus, and as a score it would count every mention of the group against, or for, a post. The list is model-written."""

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
