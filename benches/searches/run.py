#!/usr/bin/env python3
"""Ranks the wanted symbol of each search in a list: run.py CGRAPH PROJECT LIST"""

import json
import subprocess
import sys
from pathlib import Path

if len(sys.argv) != 4:
    sys.exit(__doc__)
cgraph, project, searches = sys.argv[1:]
ranks = []
for line in Path(searches).read_text().splitlines():
    if line.startswith("#"):
        continue
    query, wanted = line.split("\t")
    command = [cgraph, "search", query, "--repo", project, "--limit", "50", "--json"]
    rows = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["result"]
    names = [row["qualified_name"] for row in rows]
    ranks.append(names.index(wanted) + 1 if wanted in names else None)
    print(f"{ranks[-1] or '-':>3}  {query}")
first, top_five = (sum(rank is not None and rank <= most for rank in ranks) for most in (1, 5))
print(f"Of {len(ranks)}: {first} first, {top_five} in the top five")
