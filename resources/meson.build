engine_resources = []
