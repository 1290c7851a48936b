"""The Orchestrator says what it has to know before it plans, and one Explorer looks into each question."""

import json

order = json.loads(args["order"])
reader = dict(json.loads(args["options"]), type_name="research")
ASKED = {"type": "array", "items": {"type": "string", "minLength": 1, "maxLength": 500}, "maxItems": order["most"]}
QUESTIONS = {"type": "object", "properties": {"questions": ASKED}, "required": ["questions"]}

phase("Orchestrator")
questions = (await agent(order["questions"], schema=QUESTIONS, **reader))["questions"]

phase("Explorer")
found = await parallel(questions, lambda each: agent(f"{order['explorer']}\n\n<question>{each}</question>", **reader))

notes = "\n\n".join(f"## {question}\n\n{answer[:8000]}" for question, answer in zip(questions, found))
result = json.dumps({"sound": True, "text": notes})
