"""The rarer occasions: a start, a prompt, a failure, a wait, a stop and a subagent's brief.

They may use installed packages, but have 12 interpreter starts to spend: each imports only what
it needs, when it needs it, and none indexes.
"""
