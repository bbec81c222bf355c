import contextlib
import itertools
import threading

from harness import fix, wait_for


class Appender(threading.Thread):
    """Sends live fixes without a pause, and remembers which were acknowledged."""

    def __init__(self, mesh):
        super().__init__(daemon=True)
        self.mesh, self.acknowledged, self.done = mesh, [], False

    def run(self):
        for day in itertools.takewhile(lambda _: not self.done, range(100_000)):
            request = {"study": "live", "animal": "a", "fixes": [fix(day / 100)]}
            with contextlib.suppress(Exception):  # The gateway may be the one that was killed.
                if self.mesh.http("/v1/fixes:append", request)[0] == 200:
                    self.acknowledged.append(request["fixes"][0]["time"])
                    continue
            threading.Event().wait(0.02)

    def wait_for_more(self):
        count = len(self.acknowledged)
        wait_for(lambda: len(self.acknowledged) > count + 3)

    def finish(self):
        """Stops, and returns the acknowledged fixes that the mesh does not have."""
        self.done = True
        self.join()
        stored = {row["timestamp"][:19].replace(" ", "T") + "Z" for row in self.mesh.export("live")}
        return set(self.acknowledged) - stored
