"""One watcher for each kind of episode. A new kind is a file here, and a line in `Kinds`."""

from cockpit.analysis.struggle.kinds import (
    churn,
    corrections,
    failures,
    paths,
    questions,
    refusals,
    reruns,
    searches,
    still_broken,
)

# Each sees an event in this order. Failures come first, for the others read what they find.
Kinds = (
    failures.Failures
    | still_broken.StillBroken
    | churn.Churn
    | reruns.Reruns
    | searches.Searches
    | paths.WrongPaths
    | refusals.Refusals
    | questions.Questions
    | corrections.Corrections
)
