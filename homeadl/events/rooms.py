"""Kinds of room, and guessing one from a name in English, German, French, Spanish or Dutch."""

import re
from enum import StrEnum

from homeadl.events.names import words


class RoomKind(StrEnum):
    """What a room is for. The starter model knows a home by these alone."""

    BATHROOM = "bathroom"
    BEDROOM = "bedroom"
    KITCHEN = "kitchen"
    DINING = "dining"
    LIVING = "living"
    OFFICE = "office"
    ENTRANCE = "entrance"
    HALL = "hall"
    OTHER = "other"


# The first match wins, so "bedroom bath" is a bathroom and "entrance hall" an entrance.
_NAMES = {
    RoomKind.BATHROOM: r"bath|toilet|shower|\b(wc|loo|lavatory|restroom|washroom|en ?suite)\b"
    r"|powder room|\b(gaste)?bad\b|badezimmer|dusch|\bklo\b|gaste ?wc"
    r"|\bbains?\b|salle d ?eau|douche|\bsdb\b|\bbano|\baseo\b|\bservicio\b|ducha|badkamer",
    RoomKind.KITCHEN: r"kitchen|pantry|k(u|ue)che|cuisine|cocina|keuken",
    RoomKind.BEDROOM: r"\bbed|bedroom|guest ?room|schlaf|\bbett\b|g(a|ae)stezimmer|kinderzimmer"
    r"|chambre|dormitorio|habitacion|recamara|alcoba|\bcuarto\b(?! de)"
    r"|slaapkamer|logeerkamer",
    RoomKind.DINING: r"dining|esszimmer|essbereich|essecke|manger|comedor|eetkamer|eethoek",
    RoomKind.LIVING: r"living|lounge|sitting|family ?room|tv ?room|\b(den|couch|sofa)\b"
    r"|wohn(zimmer|raum|bereich)|\bstube\b|\bsalon\b|sejour|\bsala\b|\bestar\b"
    r"|woonkamer|huiskamer|zitkamer",
    RoomKind.OFFICE: r"office|study|\bwork(?!shop)|\bdesk\b|b(u|ue)ro\b|arbeits|bureau"
    r"|despacho|oficina|estudio|kantoor|werkkamer|studeerkamer",
    RoomKind.ENTRANCE: r"entr(y|ance|ee|ada)|(front|back|outside|main) ?door|porch|foyer|mudroom"
    r"|eingang|(haus|wohnungs)t(u|ue)r|windfang|vestibul|recibidor|puerta principal"
    r"|(voor|achter)deur|ingang",
    RoomKind.HALL: r"\bhal(l|lway)?\b|corridor|landing|\bstair|flur|diele|treppe|couloir"
    r"|palier|escalier|pasillo|escalera|\bgang\b|overloop|\btrap\b",
}
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _NAMES.items()}


def guess_room_kind(*names: str) -> RoomKind:
    """The kind of room that the first telling name suggests.

    >>> guess_room_kind("Salle de bain").value, guess_room_kind("EG", "flur_bewegung").value
    ('bathroom', 'hall')
    """
    for name in names:
        text = " ".join(words(name))
        for kind, pattern in _PATTERNS.items():
            if pattern.search(text):
                return kind
    return RoomKind.OTHER
