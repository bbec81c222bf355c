"""A mesh that has an owner's token, so that a caller with none is the public."""

import itertools

from doors import bearer
from harness import Mesh

OWNER_TOKEN = "a-token-for-these-tests-alone"
OWNER = bearer(OWNER_TOKEN)
TOKEN_NUMBERS = itertools.count()


def grant(role, study=None):
    return {
        "role": f"ROLE_{role.upper()}",
        **({"study": study} if study else {"all_studies": True}),
    }


class Server(Mesh):
    def __init__(self, directory, *arguments, **environment):
        super().__init__(directory, "--no-demo", *arguments, MISA_TOKEN=OWNER_TOKEN, **environment)

    def do(self, path, body=None, **query):
        """Calls as the server's owner."""
        return self.call(path, body, OWNER, **query)

    def add_study(self, name, text, **settings):
        study = self.do("/v1/files:import", text.encode(), study=name)["study"]
        return self.update(name, **settings) if settings else study

    def update(self, study, **settings):
        return self.do("/v1/studies:update", {"study": study, **settings})["study"]

    def hide(self, study, **subject):
        self.do("/v1/studies:setHiddenFromPublic", {"study": study, "hidden": True, **subject})

    def token(self, *grants):
        """The headers of a new token."""
        request = {"name": f"token {next(TOKEN_NUMBERS)}", "grants": list(grants)}
        return bearer(self.do("/v1/tokens:create", request)["secret"])
