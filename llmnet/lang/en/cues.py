"""The words that show who speaks, writes or is meant, in lower case. Fitted models decide what each list is worth."""

from llmnet.annotations import Gender


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


FIRST_PERSON = _words("i me my mine myself")
SECOND_PERSON = _words("you your yours yourself thou thee thy")
THIRD_PERSON = _words("he him his she her")
SUBJECTS = _words("i he she you we they thou")
DETERMINERS = _words("my his her our your their thy 's")
PREPOSITIONS = _words("to at with of for from on upon by in into towards toward about after before behind beside than")
CLAUSE_OPENERS = _words(". , ; : ! ? -- ... “ ” ‘ ’ ( and but that when as while if then which so for though until")
INDEFINITE = _words("a an another some someone somebody one several")
ENDEARMENTS = _words("my dear dearest poor good little old own sweet darling young")
GROUPS = _words("people men women children folk family crowd party company crew police gentlemen couple pair")
PRESENT = _words("is am are have has do does will shall can 'm 're 'll 've hope")
PAST = _words("was were had did went came saw took told found knew")

PRESENT_TAGS = _words(
    "say ask reply tell tells told answer answers whisper whispers shout shouts yell yells call calls add adds mutter "
    "mutters snap snaps murmurs continues explains insists sighs agrees admits offers repeats demands spoke commenced"
)
"""Verbs of speech beyond those by which quotations are found: mostly the present tense."""
GOING_ON = _words("continued added resumed pursued went again repeated continues adds proceeded pause")
ANSWERING = _words("replied answered returned rejoined retorted responded interrupted replies answers agreed echoed")
THINKING = _words("thought himself herself myself mused reflected wondered")
SILENCE = _words("silent silence nodded pause paused nothing answer reply shook")

DOCUMENTS = _words(
    "letter letters note notes telegram telegrams epistle postscript diary journal missive billet manuscript message "
    "wire envelope paper sheet sheets page lines card cable email e-mail text document dispatch despatch postcard "
    "memorandum notebook entry scrawl communication extract extracts notepaper postmark"
)
PRINTED = _words("newspaper paragraph article advertisement notice headline headlines printed column inscription")
VERSE = _words("sang sing singing sung song verse verses poem poet rhyme stanza stanzas chanted hummed")
WRITING = _words(
    "wrote write writes written writing penned scribbled signed dictated typed composed scrawled pencilled penciled "
    "indited indite jotted texted emailed telegraphed wired cabled"
)
SENDING = _words("pen pencil ink desk sealed folded posted despatched dispatched sent stamped")
HANDWRITING = _words("hand handwriting writing signature reply answer")
READING = _words("read reads reading opened received unfolded perused tore found broke opens re-read reread opening")
GIVING = _words("handed gave put left sent brought slipped thrust")
ANNOUNCING = _words("follows following ran thus contents words effect began runs contained terms")
SALUTATIONS = _words("dear dearest darling sir madam gentlemen beloved honoured honored madame monsieur")
CLOSINGS = _words(
    "yours affectionate affectionately loving obedient dutiful faithful faithfully humble sincerely sincere truly "
    "devoted respectfully regards signed adieu farewell servant lovingly devotedly gratefully grateful cordially"
)
PARTINGS = _words("your thy love ever remain believe good-bye goodbye good-by bless etc etc. from")
POSTSCRIPTS = _words("p.s. p.s ps ps. p.p.s. n.b. postscript")
DATES = _words(
    "january february march april june july august september october november december monday tuesday wednesday "
    "thursday friday saturday sunday jan. feb. aug. sept. oct. nov. dec."
)
ACCOUNTS = _words("journal diary narrative account statement story tale history narration continuation")
INTRODUCTIONS = [
    phrase.split() for phrase in ("my name is", "my name was", "call me", "called me", "called myself", "i was called")
]
NAMING = _words("name call called calls named christened")

_KIN = {
    "spouse": "wife husband lady spouse bride",
    "parent": "father mother papa mamma mama pa ma mom mum dad daddy mommy mummy parent",
    "child": "son daughter child boy girl baby",
    "sibling": "brother sister",
    "relative": "uncle aunt nephew niece cousin grandfather grandmother grandma grandpa granny grandson granddaughter",
    "superior": "master mistress lord lordship ladyship majesty sir madam ma'am miss",
    "companion": "friend companion visitor guest host hostess other stranger lover latter former",
    "anyone": "man woman person one fellow gentleman creature",
}
ROLE_WORDS = {role: _words(words) for role, words in _KIN.items()}

_GENDERED: dict[Gender, str] = {
    "female": """
        woman girl lady wife mother mamma mama ma mom mum mommy mummy daughter sister aunt niece grandmother grandma
        granny granddaughter mistress madam madame ma'am miss ladyship hostess landlady widow bride maid queen princess
        duchess countess girlfriend lass""",
    "male": """
        man boy gentleman husband father papa pa dad daddy son brother uncle nephew grandfather grandpa grandson master
        sir monsieur lord lordship landlord widower king prince duke fellow lad chap guy boyfriend""",
}
NOUN_GENDER: dict[str, Gender] = {word: gender for gender, words in _GENDERED.items() for word in words.split()}
