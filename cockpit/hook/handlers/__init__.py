"""The rarer events: start, prompt, failure, stop and a subagent's brief.

They may use installed packages, but have 7 interpreter starts to spend: each imports only what
it needs, when it needs it, and none indexes.
"""
