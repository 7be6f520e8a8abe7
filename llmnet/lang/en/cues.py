"""The words that show who speaks, writes or is meant, in lower case. Fitted models decide what each list is worth."""

from llmnet.annotations import Gender
from llmnet.lang.en.words import word_set

FIRST_PERSON = word_set("i me my mine myself")
SECOND_PERSON = word_set("you your yours yourself thou thee thy")
THIRD_PERSON = word_set("he him his she her")
SUBJECTS = word_set("i he she you we they thou")
DETERMINERS = word_set("my his her our your their thy 's")
PREPOSITIONS = word_set(
    "to at with of for from on upon by in into towards toward about after before behind beside than"
)
CLAUSE_OPENERS = word_set(". , ; : ! ? -- ... “ ” ‘ ’ ( and but that when as while if then which so for though until")
INDEFINITE = word_set("a an another some someone somebody one several")
ENDEARMENTS = word_set("my dear dearest poor good little old own sweet darling young")
GROUPS = word_set("people men women children folk family crowd party company crew police gentlemen couple pair")
PRESENT = word_set("is am are have has do does will shall can 'm 're 'll 've hope")
PAST = word_set("was were had did went came saw took told found knew")

PRESENT_TAGS = word_set(
    "say ask reply tell tells told answer answers whisper whispers shout shouts yell yells call calls add adds mutter "
    "mutters snap snaps murmurs continues explains insists sighs agrees admits offers repeats demands spoke commenced"
)
"""Verbs of speech beyond those by which quotations are found: mostly the present tense."""
GOING_ON = word_set("continued added resumed pursued went again repeated continues adds proceeded pause")
ANSWERING = word_set("replied answered returned rejoined retorted responded interrupted replies answers agreed echoed")
THINKING = word_set("thought himself herself myself mused reflected wondered")
SILENCE = word_set("silent silence nodded pause paused nothing answer reply shook")

DOCUMENTS = word_set(
    "letter letters note notes telegram telegrams epistle postscript diary journal missive billet manuscript message "
    "wire envelope paper sheet sheets page lines card cable email e-mail text document dispatch despatch postcard "
    "memorandum notebook entry scrawl communication extract extracts notepaper postmark"
)
PRINTED = word_set("newspaper paragraph article advertisement notice headline headlines printed column inscription")
VERSE = word_set("sang sing singing sung song verse verses poem poet rhyme stanza stanzas chanted hummed")
WRITING = word_set(
    "wrote write writes written writing penned scribbled signed dictated typed composed scrawled pencilled penciled "
    "indited indite jotted texted emailed telegraphed wired cabled"
)
SENDING = word_set("pen pencil ink desk sealed folded posted despatched dispatched sent stamped")
HANDWRITING = word_set("hand handwriting writing signature reply answer")
READING = word_set("read reads reading opened received unfolded perused tore found broke opens re-read reread opening")
GIVING = word_set("handed gave put left sent brought slipped thrust")
ANNOUNCING = word_set("follows following ran thus contents words effect began runs contained terms")
SALUTATIONS = word_set("dear dearest darling sir madam gentlemen beloved honoured honored madame monsieur")
CLOSINGS = word_set(
    "yours affectionate affectionately loving obedient dutiful faithful faithfully humble sincerely sincere truly "
    "devoted respectfully regards signed adieu farewell servant lovingly devotedly gratefully grateful cordially"
)
PARTINGS = word_set("your thy love ever remain believe good-bye goodbye good-by bless etc etc. from")
POSTSCRIPTS = word_set("p.s. p.s ps ps. p.p.s. n.b. postscript")
DATES = word_set(
    "january february march april june july august september october november december monday tuesday wednesday "
    "thursday friday saturday sunday jan. feb. aug. sept. oct. nov. dec."
)
ACCOUNTS = word_set("journal diary narrative account statement story tale history narration continuation")
INTRODUCTIONS = [
    phrase.split() for phrase in ("my name is", "my name was", "call me", "called me", "called myself", "i was called")
]
NAMING = word_set("name call called calls named christened")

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
ROLE_WORDS = {role: word_set(words) for role, words in _KIN.items()}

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
