"""Each gate judges the same files alone, in a copy of its own. One that fails leaves the others' verdicts standing."""

import json

order, options = json.loads(args["order"]), json.loads(args["options"])


def judge(gate):
    phase(gate["role"])
    return agent(gate["prompt"], schema=gate["schema"], type_name="self" if gate["writes"] else "research", **options)


answers = await parallel(order["gates"], judge, on_error="collect")
result = json.dumps(
    {
        gate["role"]: {"problem": str(answer)} if isinstance(answer, BaseException) else {"answer": answer}
        for gate, answer in zip(order["gates"], answers)
    }
)
