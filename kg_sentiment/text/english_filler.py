"""English words that name no subject. Both lists are model-written, and leave out words of one or two letters."""

# Grammar, chat, light verbs, general nouns, time and measure.
FILLER_WORDS = """
    about above across after again against ago ahead all almost alone along already also although always among and
    another any anybody anymore anyone anything anyway anyways anywhere are around away became because become becomes
    been before behind being below beside besides between beyond both but can cannot could despite did does doing done
    down due during each either else enough etc even ever every everybody everyone everything everywhere except few
    for from further had has have having hence her here hers herself him himself his how however indeed inside instead
    into its itself just least less lest like likely many may maybe meanwhile might mine more most mostly much must
    myself near nearly neither never nevertheless next nobody none nor not nothing now nowhere off often once one ones
    only onto other others otherwise our ours ourselves out outside over own past per perhaps plus quite rather really
    same several shall she should since some somebody somehow someone something sometime sometimes somewhere soon
    still such than that the their theirs them themselves then there therefore these they this those though through
    throughout thru thus til till together too toward towards under unless unlike until upon versus very via was well
    were what whatever when whenever where whereas wherever whether which while who whoever whole whom whose why will
    with within without would yes yet you your yours yourself ive ill youre youve hes shes thats theres theyre whats
    lets yall ppl amp btw fyi imo idk lol lmao omg wtf smh haha hahaha pls plz please hey hello dear okay yeah yea yep
    nope wow ugh hmm cuz cause tho gonna wanna gotta kinda get gets got gotten getting goes going gone went come comes
    came coming make makes made making take takes took taken taking give gives gave given giving put puts putting keep
    keeps kept keeping let letting say says said saying tell tells told telling ask asks asked asking know knows knew
    known knowing think thinks thought thinking believe guess suppose supposed mean means meant seem seems seemed look
    looks looked looking see sees saw seen seeing hear heard find finds found finding feel feels felt feeling want
    wants wanted wanting need needs needed needing try tries tried trying use uses used using hope hopes hoping
    hopefully wish expect expected expecting understand wonder wondering happen happens happened happening start
    starts started starting begin began stop stops stopped end ends ended able unable possible sure actually
    apparently basically certainly clearly currently definitely especially eventually exactly finally generally
    honestly literally obviously overall probably recently seriously simply usually pretty thing things stuff way ways
    lot lots bit kind kinds sort type part parts people person guy guys folks fact reason reasons case point idea
    matter time times second seconds sec minute minutes min mins hour hours hrs day days week weeks weekend month
    months year years yrs today tonight tomorrow yesterday morning afternoon evening night nights later earlier last
    first third half twice couple two three four five six seven eight nine ten hundred thousand million new old big
    small little large long short high low full right left real different back far add allow available provide
    provides include includes require requires regarding extremely immediately constantly completely totally
    absolutely highly quick quickly easy easily simple difficult impossible extra additional entire complete longer
    latest previous current recent certain specific various multiple single important special usual normal typical
    similar main major basic general total actual properly correctly unfortunately thx thanx asap appear appears
    continue remain bring leave show turn move run set create consider decide suggest choose mention notice realize
    manage receive send offer lack option ability chance choice example situation result amount number level bunch
    rest sense ton tons alot everytime
    aww ahh ohh argh ugh gah bah boo woo woot sigh gosh dunno ftw fuckin tmrw
""".split()

# Words that only judge. Those that also say what happened, such as "delay" or "crash", are not among them.
OPINION_WORDS = """
    good great awesome amazing excellent wonderful fantastic nice lovely perfect best better fine cool love loved like
    enjoy enjoyed glad happy thanks thank appreciate kudos recommend favorite bad worse worst awful terrible horrible
    poor lame hate sucks suck crap shit stupid ridiculous pathetic disappointed disappointing frustrated frustrating
    annoying angry upset sad sorry shame unacceptable useless fail joke wrong fun boring enjoyable entertaining
    impressed pleasant beautiful superb outstanding delicious disgusting dumb rubbish awsome loves hated liked worth
    incredibly incredible decent mediocre dissapointed damn hell fuck wtf wow yay pleased satisfied
""".split()
