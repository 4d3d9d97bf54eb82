"""The commonest words for groups of people in languages other than English, all model-written.

Each list is of stems, with the endings that they take. The learner finds further words by where these stand.
"""

_STEMS = {
    "ar": """مسلم مسيحي يهود يهودي نصراني نصاري شيعي شيعه سني سنه علوي درزي دروز قبطي اقباط ملحد عرب عربي كردي اكراد كرد
        امازيغ مصري سوري سعودي عراقي لبناني فلسطيني اسراييلي اسرائيلي ايراني تركي اتراك يمني سوداني مغربي جزائري
        افريقي امريكي روسي هندي صيني اسود سود لاجئ مهاجر اجنبي اجانب نساء امراه رجال رجل بنات مثلي معاق اسلام""",
    "de": """muslim moslem jude jüdin jüdisch christ katholik türke türkisch araber arabisch kurde syrer afghane pole
        russe ukrainer afrikaner amerikaner chinese deutsch roma sinti zigeuner schwarz ausländer flüchtling migrant
        asylant einwanderer frau mann männer mädchen schwul lesbe lesbisch homosexuell trans behindert islam""",
    "es": """musulmán musulman judí cristian católic evangélic ate árabe mor gitan negr blanc indi indígen latin hispan
        african american argentin bolivian catalán catalan chilen chin colombian cuban ecuatorian español francés
        frances gring haitian inglés ingles israelí marroquí mexican palestin peruan ruman rus vasc venezolan
        inmigrante migrante extranjer refugiad mujer hombre chic gay lesbian homosexual trans feminist discapacitad
        autist ancian islam""",
    "fr": """musulman juif juive chrétien chrétienne catholique athée arabe maghrébin algérien marocain tunisien turc
        africain américain anglais chinois français russe rom gitan noir blanc immigré migrant étranger étrangère
        réfugié femme homme fille gay lesbienne homosexuel trans féministe handicapé autiste islam""",
    "it": """musulman islamic ebre cristian cattolic ate arab zingar rom ner bianc african american albanes cines
        frances ingles italian marocchin meridional napoletan rumen russ tedesch tunisin immigrat migrant stranier
        profug profugh rifugiat extracomunitar donn uom uomin ragazz gay lesbic lesbich omosessual trans femminist
        disabil anzian islam""",
    "pt": """muçulman judeu judi cristão cristã católic evangélic ateu árabe cigan negr pret branc índi indígen african
        american angolan brasileir chinês chines nordestin português portugues venezuelan imigrante migrante
        estrangeir refugiad mulher homem homen menin gay lésbic homossexual trans feminist deficiente autist idos""",
}
_ENDINGS = {
    "ar": "ه ين ون ات",
    "de": "e n en er in innen s",
    "es": "o a os as s es",
    "fr": "e s es",
    "it": "o a i e",
    "pt": "o a os as s es",
}
_ARTICLES = {"ar": "ال لل وال"}  # those that are written as part of the word


def group_words_of(tag: str) -> frozenset[str]:
    """Each stem with each ending. That makes some forms that are no words, which does no harm."""
    articles, endings = (("", *table.get(tag, "").split()) for table in (_ARTICLES, _ENDINGS))
    return frozenset(a + stem + end for stem in _STEMS.get(tag, "").split() for a in articles for end in endings)
