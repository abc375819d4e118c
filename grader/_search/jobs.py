"""The search as a judge's job: for each task of a result that awaits it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from grader._judge.pool import Job
from grader._result import Result

if TYPE_CHECKING:
    from grader._judge.judge import Judge


@dataclass(frozen=True)
class Search(Job):
    """Without a result, it grades the submission first."""

    graded: Result | None = None

    def run(self, judge: "Judge") -> Result:
        result = self.graded or super().run(judge)
        if not (judge.course.settings.search and any(t.awaits_search for _, t in result.tasks())):
            return result
        from grader._search.submission import searched  # a right answer does not wait for this

        return searched(judge, self.submission, result)
