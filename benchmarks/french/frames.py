"""Pairs with numbers, dates, times and first names, of which any corpus has too few kinds.

The frames are model-written. The names of days and months are CLDR's.
"""

import random
from datetime import date, timedelta

from babel.dates import format_date

FRENCH = """zéro un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze
seize dix-sept dix-huit dix-neuf""".split()  # noqa: SIM905
FRENCH_TENS = {2: "vingt", 3: "trente", 4: "quarante", 5: "cinquante", 6: "soixante"}
ENGLISH = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
ENGLISH_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]

SMALL_FRAMES = [
    ("{}", "{}"),
    ("J'ai {} ans.", "I'm {} years old."),
    ("Sa voisine a {} ans.", "His neighbor is {} years old."),
    ("Il a pris sa retraite il y a {} jours.", "He retired {} days ago."),
    ("Le trajet dure {} minutes.", "The journey takes {} minutes."),
]
FRAMES = [
    ("Cela coûte {} euros.", "That costs {} euros."),
    ("Ils ont planté {} arbres.", "They planted {} trees."),
    ("Nous attendons {} visiteurs.", "We're expecting {} visitors."),
    ("Il reste {} kilomètres.", "There are {} kilometers left."),
    ("Elle m'a prêté {} dollars.", "She lent me {} dollars."),
    ("La liste compte {} noms.", "The list has {} names."),
]
DATE_FRAMES = [
    ("Je suis né le {}.", "I was born on {}."),
    ("Le {}, nous avons quitté la ville.", "On {}, we left the city."),
    ("La loi est entrée en vigueur le {}.", "The law took effect on {}."),
    ("Il travaille ici depuis le {}.", "He has been working here since {}."),
    ("Répondez avant le {}.", "Reply before {}."),
    ("Le concert aura lieu le {}.", "The concert will take place on {}."),
]
COUNT_FRAMES = [
    ("Vous avez {} nouveaux courriels.", "You have {} new emails."),
    ("Vous avez {} messages non lus.", "You have {} unread messages."),
    ("{} fichiers ont été supprimés.", "{} files were deleted."),
    ("Il vous reste {} jours.", "You have {} days left."),
    ("{} résultats trouvés", "{} results found"),
    ("Votre panier contient {} articles.", "Your cart contains {} items."),
]
TIME_FRAMES = [
    ("Le car arrive à {}.", "The bus arrives at {}."),
    ("La séance commence à {}.", "The show starts at {}."),
    ("Le guichet ferme à {}.", "The ticket office closes at {}."),
    ("Notre vol part à {}.", "Our flight leaves at {}."),
    ("Rendez-vous à {} devant la mairie.", "Meet at {} in front of the town hall."),
]
NAME_FRAMES = [
    ("Merci {}.", "Thank you, {}."),
    ("Merci beaucoup, {} !", "Thank you very much, {}!"),
    ("Bonjour {},", "Hello {},"),
    ("Bonjour {}, voici votre commande.", "Hello {}, here is your order."),
    ("Bonsoir, {}.", "Good evening, {}."),
    ("Salut {} !", "Hi {}!"),
    ("Au revoir {}.", "Goodbye, {}."),
    ("Bienvenue, {} !", "Welcome, {}!"),
    ("Je m'appelle {}.", "My name is {}."),
    ("Je m'appelle {} et j'habite ici.", "My name is {} and I live here."),
    ("Je vous présente {}.", "This is {}."),
    ("{} m'a écrit hier.", "{} wrote to me yesterday."),
]
NAMES = """Aimée Alice Amadou Anne Antoine Aurore Blanche Bruno Camille Céline Chloé Claire Clément
Constance David Élise Emma Fatima François Hélène Hugo Inès Isabelle Jacques Jean Julie Julien Karim
Laure Léa Louis Luc Lucie Marc Marguerite Marine Martin Mathieu Nadia Nicolas Olivier Paul Philippe
Pierre Rose Sarah Sophie Thomas Violette Yves""".split()  # noqa: SIM905
DATE_FORMS = [("d MMMM y", "MMMM d, y"), ("d MMMM", "MMMM d"), ("EEEE d MMMM", "EEEE, MMMM d")]


def french(number):
    if number < 20:
        return FRENCH[number]
    if number < 100:
        tens = number // 10 if number < 60 else number // 20 * 2
        head, rest = FRENCH_TENS.get(tens, "quatre-vingt"), number - 10 * tens
        if not rest:
            return head + "s" * (tens == 8)
        return head + (" et " if rest in (1, 11) and tens < 8 else "-") + FRENCH[rest]
    size, name = (100, "cent") if number < 1000 else (1000, "mille")
    count, rest = divmod(number, size)
    head = f"{french(count)} {name}" if count > 1 else name
    return f"{head} {french(rest)}" if rest else head + "s" * (count > 1 and size == 100)


def english(number):
    if number < 20:
        return ENGLISH[number]
    if number < 100:
        tens, rest = divmod(number, 10)
        return ENGLISH_TENS[tens - 2] + f"-{ENGLISH[rest]}" * bool(rest)
    size, name = (100, "hundred") if number < 1000 else (1000, "thousand")
    count, rest = divmod(number, size)
    return f"{english(count)} {name}" + f" {english(rest)}" * bool(rest)


def pairs():
    chance, found = random.Random(1), []

    def add(frames, *sides):
        found.append(tuple(map(str.format, chance.choice(frames), sides)))

    for number in list(range(2, 100)) * 7:
        add(SMALL_FRAMES + FRAMES, french(number), english(number))
    for _ in range(300):
        number = chance.randrange(100, 1000) // (step := chance.choice((1, 10, 50))) * step
        number *= chance.choice((1, 1, 10))
        add(FRAMES, french(number), english(number))
    for _ in range(300):
        day = date(1900, 1, 1) + timedelta(chance.randrange(50_000))
        source, target = map(format_date, (day, day), chance.choice(DATE_FORMS), ("fr", "en"))
        add(DATE_FRAMES, " ".join("1er" if w == "1" else w for w in source.split()), target)
    for _ in range(120):
        add(COUNT_FRAMES, *[chance.randrange(2, chance.choice((20, 900)))] * 2)
        hour, minute = chance.randrange(24), chance.randrange(5, 60, 5)
        add(TIME_FRAMES, f"{hour}{chance.choice(('h', ' h '))}{minute:02}", f"{hour}:{minute:02}")
    for name in NAMES * 7:
        add(NAME_FRAMES, name, name)
    return list(dict.fromkeys(found))
