"""A document is reviewed from several angles, by agents that do not hear each other, and one writes the synthesis."""

import json

order = json.loads(args["order"])
reader = dict(json.loads(args["options"]), type_name="research")
TEXT = {"type": "string", "pattern": r"\S", "maxLength": 30_000}
REVIEW = {"type": "object", "properties": {"review": TEXT}, "required": ["review"]}


def review(angle):
    return agent(f"{order['reviewer']}\n\n<angle>{angle}</angle>", schema=REVIEW, **reader)


phase("Reviewer")
reviews = await parallel(order["angles"], review)

phase("Synthesis")
quoted = (f'<review angle="{angle}">\n{each["review"]}\n</review>' for angle, each in zip(order["angles"], reviews))
synthesis = await agent("\n\n".join([order["synthesis"], *quoted]), schema=REVIEW, **reader)
result = json.dumps({"sound": True, "text": synthesis["review"]})
