from kinds import ON_HOST


class HostRenderer:
    code_for = ON_HOST
