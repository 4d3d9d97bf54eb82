"""The addresses of DBpedia's dumps, in its last release that is divided by topic."""

from kg_sentiment.graph.web import parse_url

RELEASE = "2022.12.01"

# The Databus names the file of types otherwise than this server does.
_FILES = "https://downloads.dbpedia.org/repo/dbpedia/{group}/{artifact}/{release}/{artifact}_lang={language}{variant}.ttl.bz2"
_ONTOLOGY = (
    "https://databus.dbpedia.org/ontologies/dbpedia.org/ontology--DEV/2022.12.09-011003/ontology--DEV_type=parsed.nt"
)
_DUMPS = (
    ("mappings", "mappingbased-objects", ""),
    ("mappings", "instance-types", "_specific"),
    ("generic", "labels", ""),
    ("generic", "redirects", ""),
    ("generic", "disambiguations", ""),
)
_OPTIONAL = "/disambiguations/"


def dump_urls(language: str = "en", mirror: str | None = None) -> dict[str, bool]:
    """Return each URL, with whether an index can do without it. A `mirror` has the same paths below its own.

    >>> list(dump_urls("de", "http://localhost/copy/"))[3]
    'http://localhost/copy/repo/dbpedia/generic/labels/2022.12.01/labels_lang=de.ttl.bz2'
    """
    parts = ({"group": group, "artifact": artifact, "variant": variant} for group, artifact, variant in _DUMPS)
    urls = [_ONTOLOGY, *(_FILES.format(release=RELEASE, language=language, **part) for part in parts)]
    if mirror:
        base = parse_url(mirror)
        urls = [str((base / parse_url(url).path.lstrip("/")).with_query(base.query)) for url in urls]
    return {url: _OPTIONAL in url for url in urls}
