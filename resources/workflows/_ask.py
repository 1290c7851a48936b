"""One read-only agent of a large project gives one structured answer."""

import json

order, options = json.loads(args["order"]), json.loads(args["options"])

phase(order["role"])
result = json.dumps(await agent(order["prompt"], schema=order["schema"], type_name="research", **options))
