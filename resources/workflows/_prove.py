"""Independent attempts at a proof, beside a search for a counterexample. Only what a fresh checker upholds counts."""

import json

order, options = json.loads(args["order"]), json.loads(args["options"])
TEXT = {"type": "string", "pattern": r"\S", "maxLength": 30_000}
SHOWS = {"enum": ["true", "false", "nothing"]}
ATTEMPT = {"type": "object", "properties": {"argument": TEXT, "shows": SHOWS}, "required": ["argument", "shows"]}
CHECK = {"type": "object", "properties": {"why": TEXT, "sound": {"type": "boolean"}}, "required": ["why", "sound"]}


async def attempt(task):
    role, prompt = task
    phase(role)
    tried = await agent(prompt, schema=ATTEMPT, **options)
    if tried["shows"] == "nothing":
        return {"sound": False, "why": tried["argument"], "role": role}
    phase("Checker")
    check = (
        f"{order['checker']}\n\n<submission shows_the_claim_is={tried['shows']}>\n{tried['argument']}\n</submission>"
    )
    checked = await agent(check, schema=CHECK, type_name="research", **options)
    return dict(checked, role=role, shows=tried["shows"], argument=tried["argument"])


tasks = [("Prover", f"{order['prover']}\n\nYours is attempt {n + 1}.") for n in range(order["attempts"])]
attempts = await parallel([*tasks, ("Counterexample search", order["searcher"])], attempt)

# A prover too may find that the claim is false. For each conclusion, the shortest argument that was upheld stands.
upheld = sorted((each for each in attempts if each["sound"]), key=lambda each: -len(each["argument"]))
best = {each["shows"]: each for each in upheld}
if best:
    parts = [
        f"## The claim is {shows}\n\n{each['argument']}\n\nIts check: {each['why']}" for shows, each in best.items()
    ]
else:
    parts = [f"{each['role']}: {each['why'][:3000]}" for each in attempts]
if len(best) > 1:
    parts.insert(0, "A proof and a disproof were both upheld, so one check is wrong.")
result = json.dumps({"sound": len(best) == 1, "text": "\n\n".join(parts)})
