"""Many entrants work alone, a checker tries to break each entry, and the survivors meet in pairs until one is left."""

import json

order = json.loads(args["order"])
reader = dict(json.loads(args["options"]), type_name="research")
TEXT = {"type": "string", "pattern": r"\S", "maxLength": 30_000}
ENTRY = {"type": "object", "properties": {"entry": TEXT}, "required": ["entry"]}
CHECK = {"type": "object", "properties": {"why": TEXT, "sound": {"type": "boolean"}}, "required": ["why", "sound"]}
CHOICE = {"type": "object", "properties": {"why": TEXT, "better": {"enum": [1, 2]}}, "required": ["why", "better"]}


async def enter(number):
    phase("Entrant")
    entry = (await agent(f"{order['entrant']}\n\nYours is entry {number + 1}.", schema=ENTRY, **reader))["entry"]
    phase("Checker")
    check = await agent(f"{order['checker']}\n\n<submission>\n{entry}\n</submission>", schema=CHECK, **reader)
    return dict(check, entry=entry)


async def match(pair):
    if len(pair) == 1:
        return pair[0]
    phase("Judge")
    quoted = (f'<entry number="{number}">\n{entry}\n</entry>' for number, entry in enumerate(pair, 1))
    choice = await agent("\n\n".join([order["judge"], *quoted]), schema=CHOICE, **reader)
    return pair[int(choice["better"]) - 1]


entries = await parallel(range(order["entrants"]), enter)
left = [each["entry"] for each in entries if each["sound"]]
while len(left) > 1:
    left = await parallel([left[at : at + 2] for at in range(0, len(left), 2)], match)

objections = "\n\n".join(each["why"][:600] for each in entries)
result = json.dumps({"sound": bool(left), "text": left[0] if left else objections})
