CONVERTERS = {}


def converts(function=None, alias=()):
    def store(function):
        for name in [function.__name__, *alias]:
            CONVERTERS[name] = function
        return function

    return store(function) if function else store


def timed(function):
    return function
