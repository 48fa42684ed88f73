"""Script a session as events. Every method appends, and returns the script."""

from cockpit.analysis.fixes import Fix, FixFinder
from cockpit.analysis.session import analyse
from cockpit.model import Call, Edit, Interrupt, Prompt, Reply, Result, TurnEnd, Usage
from cockpit.settings import StruggleSettings


class Script:
    def __init__(self, request="Please get this done."):
        self.events, self.time = [], 1000.0
        self.say(request)

    def add(self, *events):
        for event in events:
            self.time += 1
            event.time = self.time
            self.events.append(event)
        return self

    def wait(self, seconds):
        self.time += seconds
        return self

    def say(self, text):
        return self.add(Prompt(text))

    def reply(self, text="Done."):
        return self.add(Reply(text), TurnEnd())

    def usage(self, tokens):
        return self.add(Usage(tokens))

    def interrupt(self):
        return self.add(Interrupt())

    def tool(self, kind, subject, output="", outcome="ok", **fields):
        call = f"call{len(self.events)}"
        return self.add(
            Call(call, kind.title(), kind, subject, **fields), Result(call, outcome, output)
        )

    def run(self, command, output="", outcome="ok"):
        return self.tool("shell", command, output, outcome)

    def fail(self, command, output="", times=1):
        for _ in range(times):
            self.run(command, output, "failed")
        return self

    def refuse(self, command):
        return self.run(command, "The user said no", "rejected").interrupt()

    def edit(self, path, old="a", new="b", outcome="ok", output=""):
        return self.tool("edit", path, output, outcome, edits=(Edit(path, old, new),))

    def read(self, path):
        return self.tool("read", path, "1\tpass")

    def miss(self, path):
        return self.tool("read", path, "File does not exist.", "failed")

    def look_around(self, calls):
        for number in range(calls):
            self.read(f"/shop/notes{number}.md")
        return self

    def search(self, *queries):
        for query in queries:
            self.tool("web_search", query, "some links")
        return self

    def analysis(self, **settings):
        return analyse(self.events, StruggleSettings(**settings))

    def detector(self, **settings):
        return self.analysis(**settings).struggle

    def kinds(self, **settings):
        return {episode.kind for episode in self.detector(**settings).episodes}

    def only(self, kind):
        (episode,) = [episode for episode in self.detector().episodes if episode.kind == kind]
        return episode

    def findings(self):
        finder = FixFinder()
        return [found for at, event in enumerate(self.events) for found in finder.add(at, event)]

    def fixes(self):
        return [found for found in self.findings() if isinstance(found, Fix) and found.helped]
