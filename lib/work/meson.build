work = base
