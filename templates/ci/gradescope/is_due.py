"""Exits with 0 once nobody can submit any more, by Gradescope's submission_metadata.json.

It goes by the clock, so that "Regrade All Submissions" after the deadline gives the marks.
"""

import json
import sys
from datetime import datetime, timezone
from pathlib import Path

metadata = json.loads(Path("submission_metadata.json").read_text(encoding="utf-8"))
# A student with an extension has dates of their own.
assignments = [part.get("assignment") or {} for part in (metadata, *metadata.get("users", []))]
dates = [each.get(name) for each in assignments for name in ("due_date", "late_due_date")]
last = max(datetime.fromisoformat(date.replace("Z", "+00:00")) for date in dates if date)
if datetime.now(timezone.utc) <= last:
    sys.exit(f"Only the public checks run until {last}. Regrade all submissions after that.")
