"""Gets a bare interpreter ready for the rarer events, in as little time as can be.

They import some 200 modules and compile some 70 patterns, which done plainly costs 10 interpreter
starts. Nothing here changes what the hook does: without it, the hook is only slower.
"""
