"""The languages whose word forms are known, and the little words and letters that give each away."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from desktop_search.systems import conventions

LATIN = ("a", "\u0250")
GREEK = ("\u0370", "\u0400")
CYRILLIC = ("\u0400", "\u0530")
ARMENIAN = ("\u0530", "\u0590")
ARABIC = ("\u0600", "\u0700")
DEVANAGARI = ("\u0900", "\u0980")
TAMIL = ("\u0b80", "\u0c00")


class Language(NamedTuple):
    """A language, with its stemmer and the signs by which its text is recognised."""

    code: str
    stemmer: str | None
    """None for a language that is listed only so that a neighbour's rules are kept out of its files."""
    script: tuple[str, str]
    letters: str
    stop_words: str


# A language's place here is its bit in stored masks, so only append. The first language of each script
# is assumed wherever a file is too short to tell.
# fmt: off
LANGUAGES = (
    Language("en", "english", LATIN, "",
        "a about above after again against all also am an and any anyone are as at be because been before "
        "being below between both but by can could did do does doing during each either else etc few for "
        "from further had has have having he her here hers him his how however i if in into is it its "
        "itself just me might more most much must my no nor not of off on once only or other our ours out "
        "over own s same shall she should so some such t than that the their theirs them themselves then "
        "there these they this those through thus to too under until up upon very was we were what when "
        "where whether which while who whom whose why with within without would you your yours across along "
        "already although among another around cannot hence many onto per quite rather several since "
        "therefore though toward towards via whereas yet"),
    Language("de", "german", LATIN, "äöü",
        "aber als am an auch auf aus bei bis da das dass dem den der des die diese dieser du durch ein eine "
        "einem einen einer eines er es für gegen gibt haben hat hatte ich ihr ihre im in ist kann mein "
        "meine mit nach nicht noch nur oder sein seine sich sie sind so über um und unter viele vom von vor "
        "wann war waren warum was welche welchem welchen welcher welches wem wen wenn wer werden wie wir "
        "wird wo wurde wurden zu zum zur"),
    Language("fr", "french", LATIN, "éèêàçœùâîôë",
        "à au aux avec ce ces cette comment d dans de des du elle en est et été être il ils je l la le les "
        "leur mais mes mon ne nous on ont ou où par pas pour qu que quel quelle qui sa se ses son sont sur "
        "un une vous"),
    Language("es", "spanish", LATIN, "ñáíóúé",
        "a al como cómo con cuál cuando cuándo de del donde dónde el ella en era es esta está este fue ha "
        "la las le lo los más mi muy no o para pero por que qué quién se sin sobre son su sus un una unos y"),
    Language("it", "italian", LATIN, "àèìòù",
        "a ai al alla anche che chi come con da dal degli dei del della delle di e è gli ha hanno ho i il "
        "in la le lo ma nel nella non per più quale questo si sono su sul un una uno"),
    Language("pt", "portuguese", LATIN, "ãõçáêéó",
        "a ao aos as às com como da das de do dos e é ela ele em foi mais mas na não nas no nos o os ou "
        "para pela pelo por qual que são se seu sua um uma"),
    Language("nl", "dutch", LATIN, "ĳë",
        "aan als bij dat de deze die dit door een en er haar heb hebben heeft het hij hoe ik in is je maar "
        "met naar niet nog of om ook op te uit van voor waar was wat werd wij wordt ze zijn"),
    Language("sv", "swedish", LATIN, "åäö",
        "är att av de den det du efter eller en ett för från han har hon hur i inte jag kan med men när och "
        "om på sig som till vad var vi"),
    Language("da", "danish", LATIN, "æøå",
        "af at blev de den der det efter eller en er et for fra han har hun hvad hvor i ikke jeg kan med "
        "men mig og om på sig som til var vi"),
    Language("no", "norwegian", LATIN, "æøå",
        "av å ble de den det eller en er et etter for fra han har hun hva hvor i ikke jeg kan med meg men "
        "og om på seg som til var vi"),
    Language("fi", "finnish", LATIN, "äö",
        "ei että hän ja jos kanssa kuin kun mikä minä mitä mutta myös niin oli on ovat se sekä sen tai tämä"),
    Language("hu", "hungarian", LATIN, "őűáéö",
        "a az azt csak de egy és ez hogy is már meg mint nem pedig vagy van volt"),
    Language("ro", "romanian", LATIN, "ășțşţâî",
        "a al au care ce cu de din este fost în la mai nu o pe pentru să se și şi sunt un"),
    Language("tr", "turkish", LATIN, "ğışçöü",
        "ama bir bu çok da daha de değil en gibi için ile kadar mi ne olan olarak sonra ve veya"),
    Language("pl", "polish", LATIN, "ąćęłńśźż",
        "a ale być był czy dla do i jak jest już na nie o od oraz po przez są się tak to w z za że"),
    Language("cs", "czech", LATIN, "ěřůčšž",
        "a aby ale byl co do i jak jako je jsem jsou k která který na nebo o od po pro s se také to v ve z "
        "za že"),
    Language("ca", "catalan", LATIN, "àèòç",
        "a aquest al amb com de del dels el els en és i la les més no per però que un una"),
    Language("id", "indonesian", LATIN, "",
        "adalah akan atau dalam dan dari dengan di ini itu juga ke oleh pada saya tidak untuk yang"),
    Language("lt", "lithuanian", LATIN, "ėįųū",
        "ar bet buvo į ir iš kad kaip nuo su tai yra"),
    Language("et", "estonian", LATIN, "õ",
        "aga ei et ja ka kes kui mis ning oli oma on see või"),
    Language("eu", "basque", LATIN, "",
        "baina bat da dira du edo ere eta ez hau izan zen"),
    Language("ga", "irish", LATIN, "",
        "ach ag agus an ar atá bhí go le ní sé tá"),
    Language("vi", None, LATIN, "ơưạảếềệộờ",
        "các cho có của được không là một những trong và với"),
    Language("ru", "russian", CYRILLIC, "ыэё",
        "а без бы был была были было в во вы где да для до его ее её если есть же за и из или им их к как "
        "какая какие каким каких какого какое какой каком когда кто ли мы на над не но о об он она они от "
        "по под почему при с сколько со так также то у чем что это этот я"),
    Language("uk", None, CYRILLIC, "іїєґ",
        "але було від він для до з за і із його на не та у це що як які"),
    Language("bg", None, CYRILLIC, "",
        "в да е за и като които който към на не от са се със това че ще"),
    Language("sr", "serbian", CYRILLIC, "ђјљњћџ",
        "али да за и из је као који на од са се су у што"),
    Language("el", "greek", GREEK, "",
        "από για δεν είναι η και με να ο οι που σε στη στην στο τα τη την το του των"),
    Language("ar", "arabic", ARABIC, "ة",
        "أن أو إلى التي الذي على عن في كان كم لا ما متى مع من هذا هذه هو هي"),
    Language("fa", "persian", ARABIC, "پچژگ",
        "از است این با برای به در را که می و"),
    Language("hi", "hindi", DEVANAGARI, "",
        "और का कि की के को क्या था ने पर में यह से है हैं"),
    Language("ne", "nepali", DEVANAGARI, "",
        "छ छन् थियो पनि मा यो र लागि हो"),
    Language("hy", "armenian", ARMENIAN, "",
        "է են էր եւ որ ու"),
    Language("ta", "tamil", TAMIL, "",
        "இந்த என்று ஒரு மற்றும்"),
)
# fmt: on


def mask_of(codes: Iterable[str]) -> int:
    wanted = set(codes)
    return sum(1 << bit for bit, language in enumerate(LANGUAGES) if language.code in wanted)


@cache
def stop_word_masks() -> dict[str, int]:
    """For each stop word, the languages in which it is one."""
    masks: dict[str, int] = {}
    for bit, language in enumerate(LANGUAGES):
        for word in language.stop_words.split():
            masks[word] = masks.get(word, 0) | 1 << bit
    return masks


@cache
def letter_mask(letter: str) -> int:
    return sum(1 << bit for bit, language in enumerate(LANGUAGES) if letter in language.letters)


def user_languages() -> int:
    """The languages that the desktop is set to."""
    import os

    names = [os.environ.get(name, "") for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    names += conventions.locale_names()
    codes = {name.partition("_")[0].partition(".")[0] for name in ":".join(names).split(":")}
    return mask_of(codes | {"no"} if codes & {"nb", "nn"} else codes)
