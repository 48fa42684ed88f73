"""What runs inside the agent: the hook and the status line.

The cost of a hook is the cost of its imports. What runs at every tool call imports neither
third-party packages nor `typing` or `pathlib`. The package `handlers` holds all that does.
"""
