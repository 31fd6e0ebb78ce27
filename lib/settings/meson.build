settings = base
