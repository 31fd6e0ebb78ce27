dimension = base
