"""Checking a task brief before it is dispatched to an agent.

>>> from cockpit.briefs import check_brief, inject_rules
>>> report = check_brief(text)  # logs each warning at WARNING
>>> text = inject_rules(text, task_id="SHOP-12")
"""

from cockpit.briefs.guard import BriefReport, BriefWarning, check_brief
from cockpit.briefs.inject import inject_rules

__all__ = ["BriefReport", "BriefWarning", "check_brief", "inject_rules"]
