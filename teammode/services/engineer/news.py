"""What an engineer has not heard yet. It is read by cursor and never consumed, since a reply can get lost."""

from teammode.core.records import Actor, Event
from teammode.core.team import Team
from teammode.services.app import App
from teammode.services.state import Json

_MOST = 30
_ROOM = 12_000  # Characters for everybody's words in one reply.
_CAN_WAIT = ("run", "start")  # Unless addressed to it, these are worth no turn, and go with the next reply.


def gather(app: App, team: Team, seat: Actor, after: int | None) -> tuple[int, list[Event]]:
    """What was addressed to the seat and, with a cursor, what others did since. Also how far that has heard."""
    presence = team.presence[seat]
    heard, found = max(presence.heard, presence.offered if presence.offered <= (after or 0) else 0), {}
    # The cursor proves nothing about mail that a reply had no room for, so mail has its own.
    if presence.mail > heard:
        mail = app.events.mail(team.id, seat, heard, _MOST + 1)
        heard = presence.mail if len(mail) <= _MOST else max(mail[0].revision, mail[_MOST].revision - 1)
        found = {event.id: event for event in mail if event.revision <= heard}
    if after is not None and after < team.revision:
        found |= {event.id: event for event in app.events.news(team.id, seat, after, _MOST)}
    return heard, sorted(found.values(), key=lambda event: (not is_message_from_person(event), event.id))


def left_out(app: App, team: Team, seat: Actor, after: int | None, given: list[Event]) -> Json:
    """Only the latest news is given, so say how much came before it."""
    if after is None or len(given) < _MOST:
        return {}
    rest = app.events.count_news(team.id, seat, after) - sum(event.revision > after for event in given)
    return {"more": {"news": rest}} if rest > 0 else {}


def waiting(app: App, team: Team, seat: Actor, after: int) -> bool:
    presence = team.presence[seat]
    if presence.mail > max(presence.heard, after):
        return True
    latest = app.events.news(team.id, seat, after, _MOST) if after < team.revision else []
    return any(event.kind not in _CAN_WAIT for event in latest)


def person_wrote(app: App, team: Team, seat: Actor) -> bool:
    return any(map(is_message_from_person, gather(app, team, seat, None)[1]))


def entries(events: list[Event]) -> list[Json]:
    """Each person's or engineer's own words come under their name, apart from the app's."""
    room = _ROOM
    told: list[Json] = []
    for event in events:
        entry: Json = {"text": event.text}
        if words := event.words:
            if len(words) > 200:  # A crowded reply may cut it further.
                entry["id"] = f"E{event.id}"
            share = max(200, room // 2)
            if len(words) > share:
                words = f"{words[:share]}… (cut; status(show='E{event.id}') has it all)"
            room -= len(words)
            entry["output" if event.actor is Actor.APP else f"{event.actor}_says"] = words
        told.append(entry)
    return told


def is_message_from_person(event: Event) -> bool:
    return event.actor is Actor.PERSON and event.kind == "message"
